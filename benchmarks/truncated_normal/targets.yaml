# Each entry holds one target. "At most x times the cost" is a speed-up of at least 1 / x.
benchmarks:
  - case: truncated_normal_limits/million
    params: {against: std_loop, work: [std_loop, two_sd]}
    expect: {min_speedup: 9}
  - case: truncated_normal_limits/million
    params: {against: philox, work: [philox, general, two_sd, one_tail]}
    expect: {min_speedup: 0.333}
  - case: truncated_normal_limits/million
    params: {against: two_sd, work: [two_sd, general, one_tail, narrow]}
    expect: {min_speedup: 0.833}
  - case: truncated_normal_limits/million
    params: {against: two_sd_far, work: [two_sd, far_tail]}
    expect: {min_speedup: 0.667}
  - case: truncated_normal_limits/million
    params: {against: two_sd_each, work: [two_sd, per_element]}
    expect: {min_speedup: 0.125}
  - case: truncated_normal_limits/million
    params: {against: one_thread, work: [two_sd, two_threads]}
    expect: {min_speedup: 1.7}
