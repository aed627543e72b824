# Each entry holds one target. "At most x times the cost" is a speed-up of at least 1 / x.
settings: {time: 300ms, threshold: 5%}
benchmarks:
  - case: resampling_limits/dirac
    params: {against: loop, work: [by_hand, as_written]}
    expect: {min_speedup: 0.25}
  - case: resampling_limits/dirac
    params: {against: loop_in_blocks, work: [by_hand, optimized]}
    expect: {min_speedup: 0.667}
  - case: resampling_limits/classes
    expect: {min_speedup: 0.833}
  # Its check fails if the memory grows.
  - case: resampling_limits/memory
    settings: {processes: 2, iterations: 10}
