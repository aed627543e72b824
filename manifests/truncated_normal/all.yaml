# Every case of the truncated_normal plugin, in both types.
benchmarks:
  - case: truncated_normal/*
    params: {dtype: [float32, float64]}
