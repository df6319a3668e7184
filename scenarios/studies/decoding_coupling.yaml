title: Does modelling correlations improve decoding?
description: >
  The mosaic watches full-field flicker. Its spikes are decoded by the most probable stimulus
  under each fitted model, and by the optimal linear decoder.
task: decoding
simulator: flicker
params: {duration: 100, frames: 10000}
sweep:
  cells: [8, 27]
methods: [map_coupled, map_uncoupled, map_lnp, linear]
replicates: 6
seed: 0
claims:
  - says: Including network terms improves the accuracy of decoding.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: r2
    method: map_coupled
    beats: map_uncoupled
  - says: The most probable stimulus is closer than the optimal linear estimate.
    metric: r2
    method: map_coupled
    beats: linear
  - says: A fitted coupled model decodes almost as well as the planted one.
    metric: r2
    method: map_coupled
    ties: true_model
    within: 0.015
