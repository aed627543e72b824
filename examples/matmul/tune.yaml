# Finds the best tile for each shape: benchdock tune tune.yaml --export winners.hpp
plugins:
  - op.cpp
  - source: blocked.cpp
    flags: -march=native
    defines: {MR: [2, 4, 8], NR: [1, 2, 4], UNROLL: 2}
    where: MR * NR <= 24
benchmarks:
  - case: matmul/product
    params: {impl: blocked}
    points:
      - {m: 64, n: 64, k: 64}
      - {m: 256, n: 16, k: 256}
      - {m: 2, n: 512, k: 64}
