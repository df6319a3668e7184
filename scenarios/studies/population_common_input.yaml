title: Common input mistaken for coupling
description: >
  A hidden input with a timescale of 20 ms drives all eight cells. A coupled GLM explains the
  correlations that it causes by excitation between all pairs. A state-space GLM has a term for
  it. The coupled GLM is shown with its own penalty and with the state-space GLM's.
task: population
simulator: common_input
params: {duration: 100}
methods:
  - coupled
  - {name: coupled, label: coupled-fixed, params: {strength: 100}}
  - {name: state_space, params: {strength: 100}}
references: [true_model]
replicates: 9
seed: 0
claims:
  - says: A coupled GLM takes common input for coupling between cells that are not connected.
    metric: false_coupling
    method: coupled
    at_least: 1
  - says: A state-space GLM finds far less of this false coupling.
    metric: false_coupling
    method: state_space
    beats: coupled-fixed
    times: 3
  - says: It recovers the true edges in spite of the common input.
    metric: connectivity_auc
    method: state_space
    beats: coupled
    by: 0.15
