title: Tracking a cell that drifts
description: >
  Each weight of the filter takes a random step after every trial. A posterior that diffuses at
  the same rate keeps learning; one that does not becomes too sure of an old filter.
task: design
simulator: gabor_cell
params: {dimensions: 49, trials: 2000, drift: 5.0e-6}
methods:
  - independent
  - infomax
  - {name: infomax, label: infomax-without-diffusion, params: {diffusion: 0}}
references: [chance]
replicates: 6
seed: 0
claims:
  - says: Allowing diffusion in the posterior handles a drifting filter.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: late_error
    method: infomax
    beats: infomax-without-diffusion
  - says: Infomax tracks the filter more closely than independent stimuli do.
    metric: late_error
    method: infomax
    beats: independent
    times: 1.5
