# One distribution, as written and in blocks, in a few seconds.
settings: {time: 100ms}
benchmarks:
  - case: resampling/dirac
    tags: [pipeline]
    params: {optimize: [false, true]}
