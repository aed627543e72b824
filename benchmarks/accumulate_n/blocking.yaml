# The shapes and the blockings from which `tune`, beside this file, chooses.
settings: {threads: 1, time: 3s}
benchmarks:
  - case: accumulate_n_limits/blocking
    params:
      bytes: [8Ki, 64Ki, 1Mi]
      inputs: [10, 300]
      inputs_per_pass: [3, 5, 7, 10, 16]
      block_bytes: [4Ki, 8Ki, 16Ki]
      strip_bytes: [128, 512]
    compare: [inputs_per_pass, block_bytes, strip_bytes]
