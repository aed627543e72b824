# Each entry holds one target. "At most x times the cost" is a speed-up of at least 1 / x.
settings: {threads: 1}
benchmarks:
  - case: accumulate_n_limits/add_n
    params: {work: [read, simd]}
    expect: {min_speedup: 0.909}
  - case: accumulate_n_limits/add_n
    params: {inputs: [11, 301], work: [simd_avx2, simd]}
  - case: accumulate_n/add_n
    params: {impl: [eigen, simd]}
    expect: {min_speedup: 1.5}
  - accumulate_n_limits/accumulate
