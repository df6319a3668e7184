title: Finding which of 27 cells are connected
description: >
  In a mosaic of 11 ON and 16 OFF cells, only nearest neighbours are coupled. Each penalty's
  strength is chosen on held-out data. All of them rank the edges well, but a strength that is
  best for prediction keeps many false edges, unless the selected edges are fitted again unshrunk.
task: population
simulator: mosaic
params: {cells: 27, duration: 60, held_out: 30}
methods:
  - {name: coupled, label: ridge, params: {penalty: ridge}}
  - {name: coupled, label: l1, params: {penalty: l1}}
  - {name: coupled, label: relaxed-group-l1, params: {relaxed: true}}
references: []
replicates: 5
seed: 0
claims:
  - says: L1-penalised likelihood reveals the nearest-neighbour connectivity.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: connectivity_auc
    method: l1
    at_least: 0.9
  - says: A ridge ranks the edges almost as well.
    metric: connectivity_auc
    method: ridge
    ties: l1
    within: 0.05
  - says: L1 predicts held-out spikes better than a ridge.
    metric: bits_per_spike
    method: l1
    beats: ridge
  - says: Most of the edges that L1 selects are real.
    metric: edge_precision
    method: l1
    at_least: 0.5
    expect: fails
    reason: The strength that predicts best is too weak to remove every weight of an absent edge.
  - says: With refitting, group L1 selects few false edges.
    metric: edge_precision
    method: relaxed-group-l1
    at_least: 0.75
