# One sum and one step, in a few seconds.
x-size: &size 16384
settings: {time: 100ms}
benchmarks:
  - case: accumulate_n/add_n
    tags: [op]
    params: {size: *size, inputs: 10, impl: [reference, eigen, simd]}
  - case: accumulate_n/step
    tags: [graph]
    params: {order: reversed, size: *size, inputs: 100}
