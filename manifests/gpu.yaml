# The CUDA implementations beside their limits, at sizes that fill a large GPU.
# It needs a build with the CUDA toolkit.
x-many-rows: &many_rows {rows: 1e6, samples: 100, impl: cuda}
settings: {time: 200ms}
benchmarks:
  - case: gpu_limits/copy
    params: {size: 150994944}  # moves the bytes of the first add_n below
  - case: accumulate_n/add_n
    points:
      - {size: 33554432, inputs: 8}
      - {size: 67108864, inputs: 2}
      - {size: 1048576, inputs: 300}
    params: {impl: cuda}

  - case: gpu_limits/curand_normal
    params: {size: 1e8}
  - case: truncated_normal/general
    params: {rows: 1e5, samples: 1000, impl: cuda}
  - case: truncated_normal/two_sd
    params: {<<: *many_rows, dtype: [float32, float64]}
  - case: truncated_normal/one_tail
    params: *many_rows
  - case: truncated_normal/far_tail
    params: *many_rows
  - case: truncated_normal/per_element
    params: {rows: 1e7, samples: 1, impl: cuda}
