# Every case of the resampling plugin, as written and in blocks.
settings: {time: 200ms}
benchmarks:
  - case: resampling/*
    params: {optimize: [false, true]}
