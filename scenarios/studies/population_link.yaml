title: Fitting the link function
description: >
  The link of each cell is fitted as a spline, on cells whose true link is exponential and on
  cells whose rate grows only linearly with a strong drive.
task: population
simulator: mosaic
params: {duration: 60}
sweep:
  link: [exponential, softplus]
methods: [coupled, fitted_link]
references: [true_model]
replicates: 5
seed: 0
claims:
  - says: Where the link is close to exponential, fitting it changes nothing.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    where: {link: exponential}
    metric: bits_per_spike
    method: fitted_link
    ties: coupled
    within: 0.015
  - says: Where it is not, fitting it improves the prediction.
    where: {link: softplus}
    metric: bits_per_spike
    method: fitted_link
    beats: coupled
    by: 0.03
