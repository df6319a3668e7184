title: The speed of the kernel density estimate
description: All three use Scott's rule. The time includes the density at about 4,000 fresh points.
task: density
simulator: mixture
cases:
  small: {params: {samples: 300, dimensions: 2}}
  line: {params: {samples: 10000, dimensions: 1}}
  plane: {params: {samples: 10000, dimensions: 2}}
  ten_dimensions: {params: {samples: 3000, dimensions: 10}}
methods:
  - {name: kernel, params: {bandwidth: scott}}
  - scipy_kernel
  - sklearn_kernel
references: []
replicates: 7
seed: 0
claims:
  - says: It is as accurate as SciPy's.
    metric: kl
    method: kernel
    ties: scipy_kernel
    within: 0.005
  - says: It is twice as fast from 3,000 samples.
    where: {case: [line, plane, ten_dimensions]}
    metric: seconds
    method: kernel
    beats: scipy_kernel
    times: 2
  - says: It is faster on 300 too.
    where: {case: small}
    metric: seconds
    method: kernel
    beats: scipy_kernel
    times: 1.3
  - says: In one dimension it is thirty times as fast.
    where: {case: line}
    metric: seconds
    method: kernel
    beats: scipy_kernel
    times: 30
  - says: It is four times as fast as scikit-learn's.
    metric: seconds
    method: kernel
    beats: sklearn_kernel
    times: 4
