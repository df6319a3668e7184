title: Bias or too few spikes
description: >
  A simple cell, recorded for 100 to 6,400 spikes. An error that more spikes remove is variance,
  and one that stays is bias.
task: receptive_field
simulator: model_cell
params: {side: 10}
sweep:
  stimulus: [correlated, dead_leaves]
  spikes: [100, 400, 1600, 6400]
methods:
  - sta
  - {name: decorrelated_sta, label: decorrelated_sta-smooth, params: {prior: smooth}}
  - {name: mid, label: mid-smooth, params: {prior: smooth}}
replicates: 10
seed: 0
claims:
  - says: Under Gaussian noise the decorrelated STA converges on the filter.
    source: Sharpee, Rust and Bialek
    where: {stimulus: correlated, spikes: 6400}
    metric: information
    method: decorrelated_sta-smooth
    at_least: 0.99
  - says: Under dead leaves it stays behind MID even with 6,400 spikes.
    source: Sharpee, Rust and Bialek
    where: {stimulus: dead_leaves, spikes: 6400}
    metric: information
    method: mid-smooth
    beats: decorrelated_sta-smooth
    by: 0.01
  - says: MID converges under both.
    source: Sharpee, Rust and Bialek
    where: {spikes: 6400}
    metric: information
    method: mid-smooth
    at_least: 0.995
  - says: Under dead leaves MID leads from 400 spikes on.
    where: {stimulus: dead_leaves, spikes: [400, 1600, 6400]}
    metric: information
    method: mid-smooth
    beats: decorrelated_sta-smooth
