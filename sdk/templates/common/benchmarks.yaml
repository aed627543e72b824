# Lists what `benchdock run benchmarks.yaml` measures. Paths are relative to this file.
plugins: [./build/my_plugin.so]
settings: {time: 300ms}
benchmarks:
  - case: my_plugin/*
    params:
      size: [1000, 100000]
