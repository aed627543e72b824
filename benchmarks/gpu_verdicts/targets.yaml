# `again` should never be called different from `first`, and `longer` always slower.
benchmarks:
  - case: gpu_verdicts/pair
    params: {trial: {from: 1, to: 10, step: 1}}
