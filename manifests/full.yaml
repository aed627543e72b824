# Every case of the bundled plugins, at full size.
benchmarks:
  - {case: truncated_normal/*, tags: [op]}
  - {case: accumulate_n/add_n, tags: [op]}
  - case: accumulate_n/step
    tags: [graph]
    settings: {warmup: 100, iterations: 100}
  - {case: resampling/*, tags: [pipeline]}
  - {case: choose_fastest/*, tags: [pipeline]}
  - {case: control_flow/chain_of_maps, tags: [pipeline]}
  - {case: control_flow/map_fan_out, tags: [pipeline]}
  - {case: control_flow/map_stats, tags: [pipeline]}
  - {case: control_flow/sequential, tags: [graph]}
  # Takes 8 GB, and is skipped where there is less.
  - case: control_flow/parallel
    tags: [graph, large]
    params: {columns: 1e7}
