# The keys for programs, commands and ranking, and the settings that manifest.yaml lacks.
programs:
  - {path: program, arguments: [--quiet], directory: project}
commands:
  - "true"
  - name: head
    command: {head: 'head -n {lines}', sed: 'sed {lines}q | cat'}
    params: {lines: [1, 2]}
    prepare: "true"
    cleanup: "true"
    input: suite.c
    directory: project
    shell: true
    same_output: true
    ignore_failure: true
rank: [first, second]
settings: {time: 1ms, processes: 1, layouts: 1, latency: false, audit: false, check_seed: 5}
