title: The kernel density estimate beside an FFT
description: >-
  Both use Scott's rule and gather the samples on a grid of a quarter of the width. KDEpy smooths
  the whole grid, and loses the tails to rounding. Ours smooths around each of about 4,000 fresh
  points, and keeps the tails.
task: density
simulator: mixture
cases:
  line: {params: {samples: 5000, dimensions: 1}}
  plane: {params: {samples: 50000, dimensions: 2}}
methods:
  - {name: kernel, params: {bandwidth: scott}}
  - kdepy_kernel
references: []
replicates: 30
seed: 0
claims:
  - says: It is as accurate as KDEpy's.
    metric: total_variation
    method: kernel
    ties: kdepy_kernel
    within: 0.005
  - says: It is faster.
    metric: seconds
    method: kernel
    beats: kdepy_kernel
    times: 1.2
