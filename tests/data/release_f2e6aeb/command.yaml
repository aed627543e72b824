# The keys of a recipe with a command.
build:
  source: project
  command: $CC -O2 -shared -fPIC suite.c -o "$BENCHDOCK_BUILD_DIR/suite.so"
  outputs: [suite.so]
  overlay: [suite.c]
  layouts: 1
settings: {time: 1ms, iterations: 4}
