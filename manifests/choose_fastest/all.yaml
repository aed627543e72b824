# Every case of the choose_fastest plugin.
settings: {time: 200ms}
benchmarks:
  - case: choose_fastest/map_batch
    params: {optimize: [false, true]}
  - choose_fastest/skew
  - choose_fastest/drift
