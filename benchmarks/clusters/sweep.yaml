# Minutes of work for one CPU: no instance reaches this precision, so each takes all its time.
settings: {time: 1s, precision: 0.0001%, threads: 1}
benchmarks:
  - case: truncated_normal/two_sd
    params:
      impl: simd
      rows: 1
      samples: {from: 1000, to: 100000, step: 1000}
