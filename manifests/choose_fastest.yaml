# The same as choose_fastest:all.
include: choose_fastest/all.yaml
