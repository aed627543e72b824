# The peers take turns with the bundled ops: as implementations of an op, or as cases of their own.
plugins: [./peer_numpy.py, ./peer_tensorflow.py, ./peer_torch.py, ./peer_jax.py]
settings: {time: 400ms, layouts: 1, processes: 5, threshold: 20%}
benchmarks:
  - {case: truncated_normal/general, params: {impl: [simd, scipy, tensorflow, torch, jax]}}
  - {case: truncated_normal/two_sd, params: &sample {impl: [simd, tensorflow, torch, jax]}}
  - {case: truncated_normal/one_tail, params: *sample}
  - {case: accumulate_n/add_n, params: {size: 16384, impl: [simd, numpy, tensorflow, torch, jax]}}
  - {case: accumulate_n/step, params: {inputs: 300}}
  - {case: resampling/dirac, params: {optimize: true}}
  - {case: choose_fastest/map_batch, params: {outputs: 500, optimize: true, pipeline: map_then_batch}}
  - {case: control_flow/chain_of_maps, params: {length: 50, optimize: true, executor: compiled}}
  - {case: control_flow/sequential, params: {iterations: 20000, executor: compiled}}
  - {case: control_flow/recurrence, params: {iterations: 20000, executor: compiled}}
  - {case: control_flow/parallel, params: {parallel_iterations: 10}}
  - peer_*/*
rank:
  - [accumulate_n/step, peer_*/step]
  - [resampling/dirac, peer_*/dirac]
  - [choose_fastest/map_batch, peer_*/map_batch]
  - [control_flow/chain_of_maps, peer_*/chain_of_maps]
  - [control_flow/sequential, peer_*/sequential]
  - [control_flow/recurrence, peer_*/recurrence]
  - [control_flow/parallel, peer_*/parallel]
