# Every case of the control_flow plugin, and the longest chain and the widest tuple fused.
settings: {time: 200ms}
benchmarks:
  - control_flow/*
  - case: control_flow/chain_of_maps
    params: {length: 50, optimize: true}
  - case: control_flow/map_fan_out
    params: {width: 100, optimize: true}
