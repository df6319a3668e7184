title: What coupling adds to a model of a mosaic of 27 cells
description: >
  Eleven ON and 16 OFF cells watch white noise for four minutes. Neighbours of one type excite each
  other, and neighbours of opposite types inhibit each other. Models with no spike history, with
  each cell's own history, and with coupling are scored on fresh data.
task: population
simulator: mosaic
params: {cells: 27, duration: 240}
methods: [lnp, uncoupled, coupled]
replicates: 5
seed: 0
claims:
  - says: A post-spike filter improves the prediction of held-out spikes.
    metric: bits_per_spike
    method: uncoupled
    beats: lnp
  - says: Coupling improves the prediction of held-out spikes.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: bits_per_spike
    method: coupled
    beats: uncoupled
  - says: Coupling does not improve the prediction of the mean rate.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: psth_r2
    method: coupled
    ties: uncoupled
    within: 0.02
  - says: The other cells' spikes predict part of one cell's variability from trial to trial.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: single_trial_bits
    method: coupled
    beats: uncoupled
  - says: The coupled model captures cross-correlations that the uncoupled model misses.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: pair_r2
    method: coupled
    beats: uncoupled
  - says: The coupled model captures triplet correlations too, although it has only pairwise terms.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: triplet_r2
    method: coupled
    beats: uncoupled
  - says: The fit finds the network's drive as planted, at about half the stimulus's.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: drive_ratio
    method: coupled
    ties: true_model
    within: 0.1
  - says: Leaving coupling out widens the receptive fields.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: field_width
    method: uncoupled
    at_least: 1.03
  - says: With coupling the receptive fields have their planted width.
    metric: field_width
    method: coupled
    ties: true_model
    within: 0.03
