# A little of every bundled plugin, in under half a minute.
settings: {time: 100ms}
benchmarks:
  - case: truncated_normal/two_sd
    params: {rows: 1000, impl: [reference, simd]}
  - case: truncated_normal/far_tail
    params: {rows: 1000, impl: [reference, simd]}
  - case: accumulate_n/add_n
    params: {size: 16384, inputs: 10, impl: [reference, eigen, simd]}
  - case: accumulate_n/step
    params: {order: reversed, size: 16384, inputs: 100}
