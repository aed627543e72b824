# The same as control_flow:all.
include: control_flow/all.yaml
