# The same as truncated_normal:all.
include: truncated_normal/all.yaml
