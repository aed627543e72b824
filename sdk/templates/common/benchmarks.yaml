# What `benchdock run benchmarks.yaml` measures. Paths start from this file.
plugins: [./build/my_plugin.so]
settings: {time: 300ms}
benchmarks:
  - case: my_plugin/*
    params:
      size: [1000, 100000]
