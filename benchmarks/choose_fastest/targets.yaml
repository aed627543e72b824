# Each entry holds one target, as the speed-up of `adaptive` over a fixed branch or `once`.
settings: {time: 500ms}
benchmarks:
  # Within 5% of the best fixed branch.
  - case: choose_fastest/map_batch
    params: {outputs: 5000, optimize: [false, true], pipeline: [batch_then_map, adaptive]}
    expect: {min_speedup: 0.952}
  - case: choose_fastest/skew
    params: {slow: first, pipeline: [second, adaptive]}
    expect: {min_speedup: 0.952}
  - case: choose_fastest/skew
    params: {slow: second, pipeline: [first, adaptive]}
    expect: {min_speedup: 0.952}
  # At least 20% less time. The lengths differ only to tell the three comparisons apart.
  - case: choose_fastest/drift
    params: {outputs: 5000, pipeline: [once, adaptive]}
    expect: {min_speedup: 1.25}
  - case: choose_fastest/drift
    params: {outputs: 5002, pipeline: [first, adaptive]}
    expect: {min_speedup: 1.25}
  - case: choose_fastest/drift
    params: {outputs: 5004, pipeline: [second, adaptive]}
    expect: {min_speedup: 1.25}
