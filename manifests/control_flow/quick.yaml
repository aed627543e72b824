# One loop on each executor, in a few seconds.
settings: {time: 100ms}
benchmarks:
  - case: control_flow/sequential
    tags: [graph]
    params: {iterations: 10000}
