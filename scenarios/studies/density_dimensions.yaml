title: The curse of dimensionality
description: >-
  A thousand samples of three Gaussians, in one to ten dimensions. The last method shows how a
  scikit-learn class joins a scenario.
task: density
simulator: mixture
params: {samples: 1000}
sweep:
  dimensions: [1, 2, 5, 10]
methods:
  - gaussian_ml
  - gaussian_mixture
  - histogram
  - kernel
  - nearest_neighbours
  - {estimator: sklearn.mixture.GaussianMixture, label: three-gaussians, params: {n_components: 3}}
replicates: 8
seed: 0
claims:
  - says: In one and two dimensions the kernel beats a single Gaussian.
    where: {dimensions: [1, 2]}
    metric: kl
    method: kernel
    beats: gaussian_ml
    times: 2
  - says: In ten, the kernel gains at most a tenth on the wrong parametric model.
    where: {dimensions: 10}
    metric: distance
    method: gaussian_ml
    beats: kernel
    times: 0.9
  - says: In ten, a histogram misplaces most of the mass.
    where: {dimensions: 10}
    metric: total_variation
    method: histogram
    at_least: 0.6
  - says: The right parametric model wins from two dimensions up.
    where: {dimensions: [2, 5, 10]}
    metric: distance
    method: gaussian_mixture
    beats: kernel
    times: 1.4
  - says: It also beats nearest neighbours there.
    where: {dimensions: [2, 5, 10]}
    metric: distance
    method: gaussian_mixture
    beats: nearest_neighbours
    times: 1.4
