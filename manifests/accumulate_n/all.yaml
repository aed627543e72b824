# Every case of the accumulate_n plugin.
settings: {time: 200ms}
benchmarks:
  - accumulate_n/*
