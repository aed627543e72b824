# With the other manifests here, this uses every key and every setting of release f2e6aeb.
version: 1
include: [included.yaml]
plugins: [accumulate_n]
slurm:
  partition: gpu
  account: research
  time: 2h
  gpus: a100:2
  exclusive: false
  options: [--mem=8G]
settings: {seed: 3}
benchmarks:
  - case: released/variants
    params:
      size: {from: 1, to: 10, times: 10}
      method: [slow, fast, fastest]
    exclude: [{size: 10, method: fastest}]
    expect: {min_speedup: 2, max_time: 1 ms}
  - case: released/variants
    params: {size: 4Ki}
    baseline: fast
    expect: {min_speedup: 2x}
  - case: released/variants
    params: {size: [100, 1e3], method: fast}
    compare: size
    baseline: best

  - released/parameters
  - case: released/parameters
    points: [{enabled: false, text: "a/b c"}]
    params: {count: {from: 0x10, to: 2_0, step: 4}, share: 0.75}

  - case: released/settings
    settings:
      time: 0.002s
      precision: 2.5%
      threshold: 5%
      processes: 2
      iterations: 2
      warmup: 0
      fail_on: [failed, slower, removed, unsure, added, faster]
      timeout: 2min
      setup_timeout: 3min
      cpus: all
      env: {ANSWER: 42}
      memory: 2GiB
      threads: 3
      seed: 7
      device: 1
      gpu_cache: hot
  - case: released/settings
    settings: {threads: 1, allocations: true, env: [REUSE_WORKERS=1]}

  # These use the real clock, so they do as little as they can.
  - case: released/timed
    settings: &real_clock {processes: 1, iterations: 1, warmup: 0, time: 1us}
  - case: released/count
    settings: {<<: *real_clock}

  - case: released/fails
    exclude: [{how: skip}, {how: hang}]
  # Emptying the caches takes much time and memory, so that is asked of an instance that skips.
  - case: released/fails
    params: {how: skip}
    settings: {cold_cache: true}
  - case: released/fails
    params: {how: hang}
    settings: {timeout: 100ms, setup_timeout: 1min, processes: 1}

  - released/numbers
  - released/my*
  - released/tensors
  - released/streams
  - released/bundled_ops
