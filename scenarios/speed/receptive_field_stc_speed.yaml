title: STC beside pyret
description: >
  A complex cell that fires 80,000 spikes. pyret adds one outer product for each spike; ours is a
  matrix product. Both times include the covariance of all stimuli and the eigenvectors.
task: receptive_field
simulator: model_cell
params: {side: 16, trials: 100000, cell: complex, stimulus: white}
methods:
  - stc
  - pyret_stc
references: []
replicates: 5
seed: 0
claims:
  - says: Our STC is ten times as fast as pyret's.
    metric: seconds
    method: stc
    beats: pyret_stc
    times: 10
  - says: It finds the same filters.
    metric: overlap
    method: stc
    ties: pyret_stc
    within: 0.0001
