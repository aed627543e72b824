# Every case at a small and at a large size. `--tag pr` leaves the large one out.
plugins: [./build/my_plugin.so] # Paths are relative to this file.
settings: {time: 300ms}
benchmarks:
  - case: my_plugin/*
    tags: [pr, nightly]
    params: {size: 1000}
  - case: my_plugin/*
    tags: [nightly]
    params: {size: 100000}
