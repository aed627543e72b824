# Go's benchmark format, from an executable that `go test -c` has built. A benchmark's own output
# may come between its name and its figures, so the name is a heading.
arguments: [-test.run=^$, -test.bench=., -test.benchtime=100ms]
figures:
  - heading: &name '^(?P<case>Benchmark(?:[^a-z\s]\S*)?)(?:\s|$)'
    match: '^(?:Benchmark\S*\s)?\s*\d+\s+(?:.*\s)?(?P<value>\S+) ns/op'
    unit: ns
  - heading: *name
    match: '^(?:Benchmark\S*\s)?\s*\d+\s.*\s(?P<value>\S+) B/op'
    metric: bytes_per_op
    unit: B
    optional: true
  - heading: *name
    match: '^(?:Benchmark\S*\s)?\s*\d+\s.*\s(?P<value>\S+) allocs/op'
    metric: allocs_per_op
    optional: true
