# The same as resampling:all.
include: resampling/all.yaml
