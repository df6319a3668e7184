title: The speed of the histogram
description: >-
  Both use the same cells, and both times include choosing them. NumPy keeps every cell, which rules
  it out in ten dimensions; ours keeps the occupied ones.
task: density
simulator: gaussian
params: {samples: 200000}
sweep:
  dimensions: [1, 2, 3]
methods:
  - {name: histogram, params: {width: 1}}
  - numpy_histogram
references: []
replicates: 16
seed: 0
claims:
  - says: It is NumPy's histogram.
    metric: distance
    method: histogram
    ties: numpy_histogram
    within: 1.0e-9
  - says: In one dimension it takes at most twice NumPy's time.
    where: {dimensions: 1}
    metric: seconds
    method: histogram
    beats: numpy_histogram
    times: 0.5
  - says: In more it is twice as fast.
    where: {dimensions: [2, 3]}
    metric: seconds
    method: histogram
    beats: numpy_histogram
    times: 2
