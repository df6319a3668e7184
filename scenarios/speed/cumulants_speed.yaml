title: The speed of k-statistics
description: The first four k-statistics of one variable, which is all that SciPy offers.
task: cumulants
simulator: sources
sweep:
  samples: [100, 10000, 1000000]
methods: [k_statistics, scipy_kstat]
references: []
replicates: 16
seed: 0
claims:
  - says: They are SciPy's.
    metric: fourth_bias
    method: k_statistics
    ties: scipy_kstat
    within: 1.0e-9
  - says: They are twice as fast at every size.
    metric: seconds
    method: k_statistics
    beats: scipy_kstat
    times: 2
