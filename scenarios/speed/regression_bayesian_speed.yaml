title: The speed of Bayesian linear regression
description: >-
  Both maximise the evidence by MacKay's iteration. Ours iterates on the singular values alone, and
  forms only the diagonal of the posterior covariance.
task: regression
simulator: ill_conditioned
cases:
  small: {params: {samples: 300, features: 20}}
  tall: {params: {samples: 10000, features: 100}}
  wide: {params: {samples: 100, features: 500}}
methods: [bayesian_linear, sklearn_bayesian_linear]
references: []
replicates: 12
seed: 0
claims:
  - says: It is as accurate as BayesianRidge.
    metric: error
    method: bayesian_linear
    ties: sklearn_bayesian_linear
    within: 0.002
  - says: Its intervals are as wide.
    metric: interval_width
    method: bayesian_linear
    ties: sklearn_bayesian_linear
    within: 0.002
  - says: It is twice as fast.
    metric: seconds
    method: bayesian_linear
    beats: sklearn_bayesian_linear
    times: 2
