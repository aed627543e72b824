# Ranks every level of both libraries at once: benchdock run compression.yaml --plugin compression.so
benchmarks:
  - case: compression/compress
    params: {level: [1, 3, 6, 9]}
    compare: [library, level]
    baseline: {library: zlib, level: 6}
    tradeoff: [time, ratio]
    expect: {ratio: {min: 3}}
