# What compute-sanitizer watches: each kernel, on small ragged sizes.
plugins: [softmax_cuda]
benchmarks:
  - case: accumulate_n/add_n
    params: {size: 1027, inputs: 7, impl: cuda}
  - case: truncated_normal/general
    params: {rows: 31, samples: 67, dtype: [float32, float64], impl: cuda}
  - case: softmax/rows
    params: {rows: 7, columns: 33, impl: [cuda_thread_per_row, cuda_warp_per_row]}
