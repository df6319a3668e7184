title: Blind separation beside scikit-learn's FastICA and Picard
description: >
  Half the sources are Laplace and half uniform, with as many sensors as sources, so that nothing
  is gained by compression. Picard without its orthogonality constraint maximises the same
  likelihood as extended Infomax.
task: basis
simulator: sources
params: {count: 20}
sweep:
  samples: [5000, 20000]
methods:
  - fastica
  - sklearn_fastica
  - picard
  - infomax
  - {name: picard, label: picard_infomax, params: {orthogonal: false}}
references: []
replicates: 10
seed: 0
claims:
  - says: fastica is at least 1.7 times as fast as scikit-learn's.
    metric: seconds
    method: fastica
    beats: sklearn_fastica
    times: 1.7
  - says: fastica is five times as fast as Picard.
    metric: seconds
    method: fastica
    beats: picard
    times: 5
  - says: fastica separates as well as scikit-learn's.
    metric: amari
    method: fastica
    ties: sklearn_fastica
    within: 0.003
  - says: infomax is five times as fast as Picard on the same likelihood.
    metric: seconds
    method: infomax
    beats: picard_infomax
    times: 5
  - says: infomax separates as well as Picard does.
    metric: amari
    method: infomax
    ties: picard_infomax
    within: 0.003
