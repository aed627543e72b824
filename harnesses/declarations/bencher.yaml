# The format of Rust's own #[bench] and of the bencher crate. A benchmark's own output may come
# between its name and its figure, so the name is a heading.
arguments: [--bench]
figures:
  - heading: '^test (?P<case>.+?) +\.\.\.'
    match: 'bench: +(?P<value>\S+) (?P<unit>\S+)/iter'
    decimal: point
