title: Parametric and non-parametric estimates in one dimension
description: >-
  A thousand samples of four densities. A histogram is zero in places and the nearest-neighbour
  estimate has infinite mass, so neither has a KL divergence; the distance compares them all.
task: density
params: {samples: 1000, dimensions: 1}
cases:
  gaussian: {simulator: gaussian}
  mixture: {simulator: mixture}
  heavy_tailed: {simulator: heavy_tailed}
  uniform: {simulator: bounded}
methods:
  - gaussian_ml
  - gaussian_mixture
  - histogram
  - kernel
  - {name: kernel, label: kernel-scott, params: {bandwidth: scott}}
  - nearest_neighbours
references: [best_gaussian]
replicates: 40
seed: 0
claims:
  - says: When the parametric model is right, it wins.
    where: {case: gaussian}
    metric: distance
    method: gaussian_ml
    beats: kernel
    times: 1.2
    source: Stetter, Advanced Statistics
  - says: When it is wrong, even a histogram beats it.
    where: {case: [mixture, heavy_tailed, uniform]}
    metric: distance
    method: histogram
    beats: gaussian_ml
    times: 1.3
    source: Stetter, Advanced Statistics
  - says: A mixture is best fitted by a mixture.
    where: {case: mixture}
    metric: kl
    method: gaussian_mixture
    beats: kernel
    times: 1.5
  - says: >-
      The width matters: Scott's rule blurs separate modes.
    where: {case: mixture}
    metric: kl
    method: kernel
    beats: kernel-scott
    times: 3
    source: Stetter, Advanced Statistics
  - says: Under heavy tails one width cannot suit both centre and tails, and a mixture wins.
    where: {case: heavy_tailed}
    metric: kl
    method: gaussian_mixture
    beats: kernel
    times: 1.5
  - says: >-
      There a few far samples widen the cross-validated kernel, and Scott's rule fits the bulk
      better.
    where: {case: heavy_tailed}
    metric: distance
    method: kernel-scott
    beats: kernel
    times: 1.2
  - says: A histogram keeps the sharp edges that Gaussians blur.
    where: {case: uniform}
    metric: total_variation
    method: histogram
    beats: gaussian_mixture
    times: 1.5
  - says: The nearest-neighbour estimate is within a distance of 0.09 on all four.
    metric: distance
    method: nearest_neighbours
    at_most: 0.09
