title: Infomax against independent stimuli
description: >
  A Poisson cell has a Gabor filter of 100 pixels, and each experiment runs until the estimate is
  within 10° of it. Infomax drives the cell hard, so it saves trials by spending spikes.
task: design
simulator: gabor_cell
params: {dimensions: 100, norm: 5, trials: 30000, target: 10}
methods: [independent, infomax]
references: [cramer_rao]
replicates: 28
seed: 0
claims:
  - says: Infomax is an order of magnitude more efficient, in trials to reach 10°.
    source: Paninski, Statistical models for neural encoding, decoding, information estimation, and optimal on-line stimulus design
    metric: trials_to_10
    method: infomax
    beats: independent
    times: 10
  - says: It needs at most 1.5 times the fewest trials that the Cramér–Rao bound allows any design.
    metric: trials_to_10
    method: infomax
    beats: cramer_rao
    times: 0.6667
  - says: It is an order of magnitude more efficient for a rough estimate too, to 45°.
    metric: trials_to_45
    method: infomax
    beats: independent
    times: 10
    expect: fails
    reason: Infomax gains by aiming at the filter, which it must first find.
  - says: Infomax needs fewer spikes as well.
    metric: spikes_to_10
    method: infomax
    beats: independent
    expect: fails
    reason: Stimuli along the filter evoke many spikes, each of which says little about the rest.
