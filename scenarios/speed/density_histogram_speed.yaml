title: The speed of the histogram
description: >-
  All use the same cells, and all times include choosing them. The peers keep every cell, which
  rules them out in ten dimensions; ours keeps the occupied ones.
task: density
simulator: gaussian
params: {samples: 200000}
sweep:
  dimensions: [1, 2, 3]
methods:
  - {name: histogram, params: {width: 1}}
  - numpy_histogram
  - boost_histogram
references: []
replicates: 16
seed: 0
claims:
  - says: It is NumPy's histogram.
    metric: distance
    method: histogram
    ties: numpy_histogram
    within: 1.0e-9
  - says: It is Boost's too.
    metric: distance
    method: histogram
    ties: boost_histogram
    within: 1.0e-9
  - says: In one dimension it is nearly twice as fast as NumPy's.
    where: {dimensions: 1}
    metric: seconds
    method: histogram
    beats: numpy_histogram
    times: 1.8
  - says: In more it is four times as fast.
    where: {dimensions: [2, 3]}
    metric: seconds
    method: histogram
    beats: numpy_histogram
    times: 4
  - says: It is no slower than Boost's.
    metric: seconds
    method: histogram
    beats: boost_histogram
    times: 1
