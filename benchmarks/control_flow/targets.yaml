# Each entry holds one target. "At most x calls" is a speed-up of at least 1 / x over a call.
settings: {time: 300ms, threshold: 5%}
benchmarks:
  - case: control_flow_limits/step
    params: {against: 3_calls, work: [call, compiled_loop]}
    expect: {min_speedup: 0.333}
  - case: control_flow_limits/step
    params: {against: 4_calls, work: [call, compiled_map]}
    expect: {min_speedup: 0.25}
  - case: control_flow_limits/step
    params: {against: half_a_call, work: [call, optimized_map]}
    expect: {min_speedup: 2}
  - case: control_flow_limits/step
    params: {against: 150_calls, work: [call, lowered_loop]}
    expect: {min_speedup: 0.00667}
  # An addition costs the same, within a quarter, at the greatest size as at a small one.
  - case: control_flow_limits/growth
    params: {of: length, size: [10, 50]}
    expect: {min_speedup: 0.8}
  - case: control_flow_limits/growth
    params: {of: width, size: [10, 100]}
    expect: {min_speedup: 0.8}
  # Takes 8 GB for each side.
  - case: control_flow_limits/bytes
    settings: {time: 2s}
    expect: {min_speedup: 0.9}
