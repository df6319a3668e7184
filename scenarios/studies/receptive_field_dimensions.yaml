title: Adding dimensions until the spikes are explained
description: >
  Repeats of one segment give the whole information per spike, and "explained" is the part of it
  that the filters carry. A complex cell is asked for one filter, and then both cells for as many
  as a method sees fit: MID adds filters until the information is explained, and STC keeps the
  eigenvalues that pass a test against shifted spike trains.
task: receptive_field
simulator: model_cell
params: {side: 8, trials: 15000, repeats: 50}
cases:
  simple: {params: {cell: simple, dimensions: open}}
  complex: {params: {cell: complex, dimensions: open}}
  complex_one_filter: {params: {cell: complex, dimensions: 1}}
sweep:
  stimulus: [white, dead_leaves]
methods:
  - stc
  - {name: mid, label: mid-smooth, params: {prior: smooth}}
replicates: 8
seed: 0
claims:
  - says: The planted filters carry all the information per spike that repeats show.
    source: Sharpee, Rust and Bialek
    where: {case: [simple, complex]}
    metric: explained
    method: planted_filters
    at_least: 0.94
  - says: One filter leaves much of a complex cell unexplained.
    source: Sharpee, Rust and Bialek
    where: {case: complex_one_filter}
    metric: explained
    method: mid-smooth
    at_most: 0.85
  - says: Adding filters explains it.
    source: Sharpee, Rust and Bialek
    where: {case: [simple, complex]}
    metric: explained
    method: mid-smooth
    at_least: 0.9
  - says: MID stops near the right number of filters, off by at most 0.8 on average.
    source: Sharpee, Rust and Bialek
    where: {case: [simple, complex]}
    metric: dimension_error
    method: mid-smooth
    at_most: 0.8
  - says: Under Gaussian noise, STC's significant eigenvalues count the filters, off by at most 0.8 on average.
    source: Sharpee, Rust and Bialek
    where: {case: [simple, complex], stimulus: white}
    metric: dimension_error
    method: stc
    at_most: 0.8
  - says: Under dead leaves STC finds many filters that are not there.
    source: Sharpee, Rust and Bialek
    where: {case: complex, stimulus: dead_leaves}
    metric: dimension_error
    method: stc
    at_least: 5
