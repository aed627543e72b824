# A build compared with itself must show no difference.
settings: {fail_on: [failed, slower, faster, removed]}
benchmarks:
  - case: accumulate_n/add_n
    params: {size: 4194304, inputs: 8, impl: cuda}
  - case: truncated_normal/two_sd
    params: {rows: 1e5, impl: cuda}
