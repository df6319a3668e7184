title: NMF beside scikit-learn's, under dense weights
description: Both at their defaults, on 1,000 noiseless images of 25×25 pixels at rank 25.
task: basis
cases:
  blobs: {simulator: blobs, params: {size: 25, grid: 5, sigma: 2.5, samples: 1000}}
  dense lines: {simulator: lines, params: {size: 25, count: 25, samples: 1000}}
methods: [nmf, sklearn_nmf]
references: []
replicates: 14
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
