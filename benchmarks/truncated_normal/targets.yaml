# Each entry holds one target. "At most x times the cost" is a speed-up of at least 1 / x.
benchmarks:
  - case: truncated_normal_limits/million
    params: {against: std_loop, work: [std_loop, two_sd]}
    expect: {min_speedup: 9}
  - case: truncated_normal_limits/million
    params: {against: philox, work: [philox, general, two_sd]}
    expect: {min_speedup: 0.5}
  - case: truncated_normal_limits/million
    params: {against: two_sd, work: [two_sd, general, one_tail, narrow]}
    expect: {min_speedup: 0.833}
  - case: truncated_normal_limits/million
    params: {against: two_sd_far, work: [two_sd, far_tail]}
    expect: {min_speedup: 0.667}
  - case: truncated_normal_limits/million
    params: {against: two_sd_each, work: [two_sd, per_element]}
    expect: {min_speedup: 0.25}
  - case: truncated_normal_limits/million
    params: {against: one_thread, work: [two_sd, two_threads]}
    expect: {min_speedup: 1.7}
  # These differ only on a processor with AVX-512.
  - case: truncated_normal_limits/million
    params: {against: philox_avx2, work: [philox_avx2, philox]}
  - case: truncated_normal_limits/million
    params: {against: general_avx2, work: [general_avx2, general]}
  - case: truncated_normal_limits/million
    params: {against: two_sd_avx2, work: [two_sd_avx2, two_sd]}
  - case: truncated_normal_limits/million
    params: {against: per_element_avx2, work: [per_element_avx2, per_element]}
