# A little of every bundled plugin, in under half a minute.
include:
  - truncated_normal/quick.yaml
  - accumulate_n/quick.yaml
  - resampling/quick.yaml
  - choose_fastest/quick.yaml
  - control_flow/quick.yaml
