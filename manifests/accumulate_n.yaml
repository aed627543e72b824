# The same as accumulate_n:all.
include: accumulate_n/all.yaml
