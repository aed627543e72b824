# One pipeline beside the adaptive choice, in a few seconds.
settings: {time: 100ms}
benchmarks:
  - case: choose_fastest/map_batch
    tags: [pipeline]
    params: {outputs: 5000, pipeline: [map_then_batch, adaptive]}
