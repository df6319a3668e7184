title: What the cheap choice of stimulus costs in trials
description: >
  The search in one plane is compared with the exact maximum, on a filter of 100 pixels. The
  number of trials varies by about 15% from one experiment to the next, so this takes many.
task: design
simulator: gabor_cell
params: {dimensions: 100, trials: 5000, target: 10}
methods: [infomax, infomax_rank_one]
references: []
limits: {seconds: 7200}  # for the exact policy at larger `dimensions`
replicates: 150
seed: 0
claims:
  - says: The search in one plane needs at most 10% more trials than exact infomax to reach 10°.
    metric: trials_to_10
    method: infomax
    beats: infomax_rank_one
    times: 0.9091
