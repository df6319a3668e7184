title: A run of format 1
description: It uses every key of a scenario.
task: basis
simulator: lines
params: {size: 8, count: 3}
cases:
  dense: {}
  sparse: {simulator: lines, params: {active: 1}}
sweep:
  samples: [50, 100]
methods:
  - pca
  - {name: fastica, label: "=ica", sweep: {contrast: [skewness]}}
  - {estimator: sklearn.decomposition.TruncatedSVD, label: svd, params: {n_iter: 3}}
references: [chance]
metrics: [match]
replicates: 5
seed: 3
limits: {seconds: 60, memory: 2GB}
claims:
  - {says: Beats., metric: match, method: "=ica[contrast=skewness]", beats: pca, by: 0.01, where: {samples: 100, case: dense}}
  - {says: Times., metric: match, method: pca, beats: chance, times: 5, expect: fails, source: A source, reason: A reason.}
  - {says: Ties., metric: match, method: pca, ties: svd, within: 0.9}
  - {says: At least., metric: match, method: pca, at_least: 0.1}
  - {says: At most., metric: match, method: pca, at_most: 1}
