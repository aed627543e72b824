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
  - case: resampling/dirac
    params: {optimize: [false, true]}
  - case: choose_fastest/map_batch
    params: {outputs: 5000, pipeline: [map_then_batch, adaptive]}
  - case: control_flow/sequential
    params: {iterations: 10000}
