# Rust's criterion, by the report that it prints for people. Its form of the bencher format has only
# whole nanoseconds. Its history goes to a fresh folder, so that no run reads another's.
arguments: [--bench, --noplot, --warm-up-time=1, --measurement-time=1, --nresamples=1001]
env: {CRITERION_HOME: '{scratch}'}
figures:
  # A long name has a line of its own.
  - heading: '^(?P<case>\S.*?)(?: +time: +\[.*)?$'
    match: ' time: +\[[\d.]+ \S+ (?P<value>\S+) (?P<unit>\S+) '
    decimal: point
