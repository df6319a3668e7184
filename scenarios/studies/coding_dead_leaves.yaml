title: Coding dead leaves in noisy units
description: >-
  The comparison on simulated images, where every replicate has new ones. Dead leaves are blurred,
  so their variance lies in fewer dimensions than that of the photographs, and a code that spends
  its capacity on those gains more.
task: coding
simulator: dead_leaves
params: {bits: 1, count: 10000}
sweep:
  units: [32, 64]
methods: [robust, pixels, pca, wavelet]
replicates: 8
seed: 0
claims:
  - says: Robust coding beats PCA by far, though PCA has the best decoder.
    metric: error
    method: robust
    beats: pca
    times: 1.8
  - says: It beats wavelets.
    metric: error
    method: robust
    beats: wavelet
    times: 1.1
  - says: It beats raw pixels.
    where: {units: 64}
    metric: error
    method: robust
    beats: pixels
    times: 1.1
