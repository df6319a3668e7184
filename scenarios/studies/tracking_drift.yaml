title: Following a filter that drifts
description: >-
  Five weights wander on a timescale from a hundred steps to a million. A forgetting factor suits
  one speed. The Kalman filter learns the speed from the data, and the ideal observer is told it.
task: tracking
simulator: drifting
params: {steps: 1200}
sweep:
  timescale: [100, 2000, 1000000]
methods:
  - static_ridge
  - {name: rls, label: rls-0.9, params: {forgetting: 0.9}}
  - {name: rls, label: rls-0.99, params: {forgetting: 0.99}}
  - kalman
replicates: 10
seed: 0
claims:
  - says: When the filter drifts, forgetting beats a static model.
    where: {timescale: [100, 2000]}
    metric: error
    method: rls-0.99
    beats: static_ridge
    times: 1.1
    source: Technical Notes, A.2.3
  - says: When it hardly moves, the static model wins.
    where: {timescale: 1000000}
    metric: error
    method: static_ridge
    beats: rls-0.99
    times: 1.5
  - says: Fast drift wants a short memory.
    where: {timescale: 100}
    metric: error
    method: rls-0.9
    beats: rls-0.99
    times: 1.5
  - says: Slow drift wants a long one.
    where: {timescale: 1000000}
    metric: error
    method: rls-0.99
    beats: rls-0.9
    times: 5
  - says: >-
      With nothing to tune, the Kalman filter is within a third of the ideal while there is drift.
    where: {timescale: [100, 2000]}
    metric: error
    method: kalman
    beats: ideal
    times: 0.75
  - says: It also does well where there is almost none.
    where: {timescale: 1000000}
    metric: error
    method: kalman
    beats: rls-0.99
    times: 1.5
