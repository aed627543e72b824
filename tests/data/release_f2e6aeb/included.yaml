# manifest.yaml includes this file. These settings keep the runs short.
plugins: [released]
settings: {time: 1ms, processes: 3, iterations: 4, warmup: 1}
benchmarks:
  - released/types
