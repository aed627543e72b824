# The keys of a recipe for CMake, and of named sides.
build: {source: project, cmake: [-DFACTOR=3], targets: [suite], layouts: 4}
sides:
  old: {from: main~2}
  new: {from: "git:.", compiler: gcc, flags: -O1, env: {SLOWER: 5}}
settings: {time: 1ms, iterations: 4}
