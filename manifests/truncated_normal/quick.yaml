# The middle and the tail of the distribution, in a few seconds.
x-small: &small {rows: 1000, impl: [reference, simd]}
settings: {time: 100ms}
benchmarks:
  - {case: truncated_normal/two_sd, tags: [op], params: *small}
  - {case: truncated_normal/far_tail, tags: [op], params: *small}
