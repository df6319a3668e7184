title: Which stimuli break reverse correlation
description: >
  A simple cell under five ensembles. The scale mixture is Gaussian noise whose contrast varies
  between trials: heavy-tailed like natural images, but still elliptical, which is all that the
  decorrelated STA needs.
task: receptive_field
simulator: model_cell
params: {side: 10, trials: 30000}
sweep:
  stimulus: [white, correlated, scale_mixture, dead_leaves, photographs]
methods:
  - sta
  - decorrelated_sta
  - {name: decorrelated_sta, label: decorrelated_sta-ridge, params: {prior: ridge}}
  - {name: decorrelated_sta, label: decorrelated_sta-smooth, params: {prior: smooth}}
  - {name: istac, label: istac-smooth, params: {prior: smooth}}
  - {name: mid, label: mid-smooth, params: {prior: smooth}}
replicates: 5
seed: 0
claims:
  - says: Correlations broaden the STA, whatever their source.
    source: Sharpee, Rust and Bialek
    where: {stimulus: [correlated, scale_mixture, dead_leaves, photographs]}
    metric: overlap
    method: sta
    at_most: 0.85
  - says: Under Gaussian stimuli the decorrelated STA is as good as MID.
    source: Sharpee, Rust and Bialek
    where: {stimulus: [white, correlated]}
    metric: information
    method: decorrelated_sta-smooth
    ties: mid-smooth
    within: 0.025
  - says: Under Gaussian stimuli iSTAC is as good as MID.
    where: {stimulus: [white, correlated]}
    metric: information
    method: istac-smooth
    ties: mid-smooth
    within: 0.025
  - says: Heavy tails alone break the decorrelated STA.
    where: {stimulus: scale_mixture}
    metric: information
    method: decorrelated_sta-smooth
    at_most: 0.92
    expect: fails
    reason: The decorrelated STA is consistent for every elliptical ensemble. Natural images are not elliptical.
  - says: A ridge does not repair the decorrelated STA under natural stimuli.
    source: Sharpee, Rust and Bialek
    where: {stimulus: [dead_leaves, photographs]}
    metric: information
    method: mid-smooth
    beats: decorrelated_sta-ridge
    by: 0.005
  - says: MID's filter lets the nonlinearity be mapped.
    source: Sharpee, Rust and Bialek
    metric: nonlinearity_error
    method: mid-smooth
    at_most: 0.12
  - says: The nonlinearity along the STA is far from the cell's under natural stimuli.
    where: {stimulus: [dead_leaves, photographs]}
    metric: nonlinearity_error
    method: sta
    at_least: 0.5
