title: Low-rank stimulus filters
description: >
  Each planted filter is a centre less a later surround, so it has rank 2. A constraint on the
  rank leaves fewer parameters to estimate.
task: population
simulator: mosaic
sweep:
  duration: [20, 80]
methods:
  - {name: coupled, label: full-rank, params: {penalty: ridge}}
  - {name: low_rank, label: rank-2}
references: [true_model]
replicates: 6
seed: 0
claims:
  - says: A low-rank stimulus filter describes a centre-surround cell well, and predicts better.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: bits_per_spike
    method: rank-2
    beats: full-rank
  - says: It also recovers the planted filter better.
    metric: filter_match
    method: rank-2
    beats: full-rank
