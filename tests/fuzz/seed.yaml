version: 1
settings: &shared {time: 300ms, threshold: 2%, memory: 2GiB, cpus: 0-3, env: {A: b}, fail_on: [slower]}
benchmarks:
  - other/*
  - case: demo/sort
    params:
      size: {from: 128, to: 16Ki, times: 8}
    exclude: [{how: "heap", size: 128}]
    where: [size % 2 == 0 and not (how == "heap" || -size > min(4Ki, 1e3))]
    tags: [pr]
    baseline: best
    settings: {<<: *shared, seed: 1_0}
  - case: '*/scale'
    points: [{size: 1e1, by: {from: 0, to: 1, step: 0.5}}]
    compare: by
    expect: [{min_speedup: 5}, {when: {cpu: '*EPYC*'}, max_time: 2 ms}]
gate: [{case: 'demo/s*', advisory: true, threshold: 5%, was: 'demo/t*'}]
programs:
  - path: tool
    arguments: ['-b{level}']
    params: {level: [1, 9]}
    figures: [{match: '(?P<value>.)', unit: ns}, {json: /*, metric: ratio, better: higher}]
