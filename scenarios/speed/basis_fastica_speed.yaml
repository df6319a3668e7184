title: FastICA beside scikit-learn's, on the source's examples
description: >
  scikit-learn's default contrast fails under dense weights and runs to its limit, so it also runs
  at its best here: on skewness, with its faster whitening.
task: basis
cases:
  blobs: {simulator: blobs, params: {size: 25, grid: 5, sigma: 2.5, samples: 1000}}
  dense lines: {simulator: lines, params: {size: 25, count: 25, samples: 1000}}
  sparse lines: {simulator: lines, params: {size: 25, count: 25, samples: 1000, active: 10}}
methods:
  - fastica
  - sklearn_fastica
  - {name: sklearn_fastica, label: sklearn_tuned, params: {contrast: skewness, whitening: eigh}}
references: []
replicates: 10
seed: 0
claims:
  - says: fastica is ten times as fast as scikit-learn's default.
    metric: seconds
    method: fastica
    beats: sklearn_fastica
    times: 10
  - says: It scores better than that default.
    metric: match
    method: fastica
    beats: sklearn_fastica
  - says: It is three times as fast as scikit-learn at its best.
    metric: seconds
    method: fastica
    beats: sklearn_tuned
    times: 3
  - says: It scores no worse than that, to within 1%.
    metric: match
    method: fastica
    beats: sklearn_tuned
    times: 0.99
