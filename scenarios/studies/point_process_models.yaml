title: Three kinds of spike train
description: >
  Fifty trials of two seconds come from a steady Poisson process, from one whose rate varies, and
  from one with a dead time of 10 ms. Histograms and kernels assume nothing; each model is best
  where it is true, and wrong elsewhere.
task: point_process
cases:
  homogeneous: {simulator: homogeneous}
  inhomogeneous: {simulator: inhomogeneous}
  refractory: {simulator: refractory}
methods: [psth, kernel, steady_poisson, varying_poisson, dead_time_poisson]
replicates: 40
seed: 0
claims:
  - says: A homogeneous Poisson process has the interval density R exp(−Rτ), as its histogram shows.
    source: Stetter, Advanced Statistics
    where: {case: homogeneous}
    metric: interval_error
    method: psth
    at_most: 0.15
  - says: Its spikes are independent, so its autocorrelogram is flat.
    source: Stetter, Advanced Statistics
    where: {case: homogeneous}
    metric: autocorrelogram_error
    method: kernel
    at_most: 0.06
  - says: Its successive intervals are independent, and so uncorrelated.
    source: Stetter, Advanced Statistics
    where: {case: homogeneous}
    metric: interval_correlation
    method: psth
    ties: true_process
    within: 0.02
  - says: Where the rate varies, successive intervals of a Poisson process are correlated.
    where: {case: inhomogeneous}
    metric: interval_correlation
    method: psth
    at_least: 0.03
  - says: The variance of a Poisson count equals its mean, whether or not the rate varies.
    source: Stetter, Advanced Statistics
    where: {case: [homogeneous, inhomogeneous]}
    metric: fano
    method: psth
    ties: true_process
    within: 0.18
  - says: A dead time makes the count less variable than that.
    where: {case: refractory}
    metric: fano
    method: psth
    at_most: 0.6
  - says: A Poisson process is fully characterised by its rate, which predicts its intervals best.
    source: Stetter, Advanced Statistics
    where: {case: inhomogeneous}
    metric: interval_error
    method: varying_poisson
    beats: kernel
  - says: The rate predicts the intervals of a refractory train too.
    where: {case: refractory}
    metric: interval_error
    method: varying_poisson
    beats: kernel
    expect: fails
    reason: Its spikes are not independent.
