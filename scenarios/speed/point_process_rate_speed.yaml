title: Choosing the width of a PSTH or a kernel, beside adaptivekde
description: >
  All four methods minimise Shimazaki and Shinomoto's estimate of the squared error. Ours also
  give the autocorrelogram and the interval density in the time shown. The peer runs with one
  shift of its bins and one bootstrap sample, at which it is fastest.
task: point_process
simulator: inhomogeneous
params: {trials: 30, duration: 5}
methods: [psth, kernel, adaptivekde_psth, adaptivekde_kernel]
references: []
replicates: 20
seed: 0
claims:
  - says: Our PSTH's error is at most 10% above the peer's.
    metric: rate_error
    method: psth
    beats: adaptivekde_psth
    times: 0.9091
  - says: It is at least five times as fast.
    metric: seconds
    method: psth
    beats: adaptivekde_psth
    times: 5
  - says: Our kernel estimate's error is at most 5% above the peer's.
    metric: rate_error
    method: kernel
    beats: adaptivekde_kernel
    times: 0.9524
  - says: It is at least twice as fast.
    metric: seconds
    method: kernel
    beats: adaptivekde_kernel
    times: 2
