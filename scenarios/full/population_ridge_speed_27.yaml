title: Fitting 27 cells to 240 s of spikes with a ridge, beside other libraries
description: >
  Every solver gets the same standardised design in single precision, minimises the same
  objective, and is timed from the recording to the fitted network. The peers' tolerances are
  tightened until they reach the optimum. The peers take minutes.
task: population
simulator: mosaic
params: {cells: 27, duration: 240, held_out: 10}
methods:
  - {name: coupled, params: {penalty: ridge, ridge: 1, strength: 1}}
  - {name: sklearn_glm, label: sklearn-lbfgs, params: {solver: lbfgs, tolerance: 3.0e-6}}
  - {name: sklearn_glm, label: sklearn-newton}
references: []
replicates: 5
seed: 0
claims:
  - says: Our solver reaches the same optimum as sklearn-lbfgs, to 0.05 nat for each cell.
    metric: training_loss
    method: coupled
    ties: sklearn-lbfgs
    within: 0.05
  - says: It is at least 18 times as fast as sklearn-lbfgs.
    metric: seconds
    method: coupled
    beats: sklearn-lbfgs
    times: 18
  - says: Our solver reaches the same optimum as sklearn-newton, to 0.05 nat for each cell.
    metric: training_loss
    method: coupled
    ties: sklearn-newton
    within: 0.05
  - says: It is at least 25 times as fast as sklearn-newton.
    metric: seconds
    method: coupled
    beats: sklearn-newton
    times: 25
