# Every case of the bundled plugins, at full size.
benchmarks:
  - truncated_normal/*
  - accumulate_n/add_n
  - case: accumulate_n/step
    settings: {warmup: 100, iterations: 100}
