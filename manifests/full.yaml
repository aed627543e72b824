# Every case of the bundled plugins, at full size.
benchmarks:
  - truncated_normal/*
  - accumulate_n/add_n
  - case: accumulate_n/step
    settings: {warmup: 100, iterations: 100}
  - resampling/*
  - choose_fastest/*
  - control_flow/chain_of_maps
  - control_flow/map_fan_out
  - control_flow/map_stats
  - control_flow/sequential
  # Takes 8 GB, and is skipped where there is less.
  - case: control_flow/parallel
    params: {columns: 1e7}
