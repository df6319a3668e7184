title: NMF beside scikit-learn's, on sparse lines
description: >
  Both at their defaults, on 1,000 noiseless images of 25×25 pixels, each with 10 of 25 lines.
  scikit-learn stops after very different numbers of steps here, so the ratio takes many replicates.
task: basis
simulator: lines
params: {size: 25, count: 25, samples: 1000, active: 10}
methods: [nmf, sklearn_nmf]
references: []
replicates: 80
seed: 0
claims:
  - says: nmf is 20 times as fast.
    metric: seconds
    method: nmf
    beats: sklearn_nmf
    times: 20
  - says: nmf scores no worse, to within 1%.
    metric: match
    method: nmf
    beats: sklearn_nmf
    times: 0.99
  - says: nmf recovers the basis almost exactly.
    metric: match
    method: nmf
    at_least: 0.998
