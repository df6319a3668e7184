- task: regression
  simulator: sparse
  params: {features: 30, active: 6}
  sizes: {samples: [150, 3000, 30000]}
  methods: &linear
    - least_squares
    - weighted_least_squares
    - ridge
    - {name: ridge, label: ridge-cv, params: {criterion: cv}}
    - bayesian_linear
    - lasso
    - sklearn_least_squares
    - statsmodels_least_squares
    - sklearn_ridge
    - sklearn_bayesian_linear
  peers: &linear_peers
    least_squares: [sklearn_least_squares, statsmodels_least_squares]
    ridge: [sklearn_ridge]
    ridge-cv: [sklearn_ridge]
    bayesian_linear: [sklearn_bayesian_linear]
- task: regression
  simulator: ill_conditioned
  params: {samples: 150}
  sizes: {features: [10, 140, 1400]}
  methods: *linear
  without: [lasso]
  peers: *linear_peers
- task: regression
  simulator: heteroscedastic
  params: {features: 12, known: true}
  sizes: {samples: [150, 3000, 30000]}
  methods: [weighted_least_squares, statsmodels_least_squares]
  peers: {weighted_least_squares: [statsmodels_least_squares]}
- task: regression
  simulator: integrate_and_fire
  params: {lags: 12}
  sizes: {samples: [150, 3000, 30000]}
  methods: [autoregressive, statsmodels_autoregressive]
  peers: {autoregressive: [statsmodels_autoregressive]}
- task: regression
  simulator: linear_nonlinear
  params: {features: 6, nonlinearity: rectifier}
  sizes: {samples: [150, 3000, 30000]}
  methods:
    - linear_lowess
    - {name: linear_lowess, label: linear_lowess-0.3, params: {span: 0.3}}
    - {name: statsmodels_lowess, params: {span: 0.3}}
    - {name: fastlowess_lowess, params: {span: 0.3}}
    - perceptron
  peers: {linear_lowess-0.3: [statsmodels_lowess, fastlowess_lowess]}
- task: regression
  simulator: smooth
  params: {features: 2}
  sizes: {samples: [60, 200, 2000]}
  methods: [rbf_network, mlp, conditional_mean, epsilon_svr, nu_svr]
- {task: regression, simulator: two_class, sizes: {samples: [150, 3000, 30000]}}

- task: tracking
  simulator: jumping
  params: {features: 8}
  sizes: {steps: [100, 500, 5000]}
  methods: all
  peers: &filters
    rls: [padasip_rls]
    static_ridge: [padasip_rls]
    kalman: [filterpy_kalman]
- task: tracking
  simulator: drifting
  params: {steps: 400}
  sizes: {features: [3, 16, 160]}
  methods: all
  peers: *filters

- task: density
  simulator: heavy_tailed
  sizes: {samples: [150, 3000, 30000]}
  methods: &densities
    - gaussian_ml
    - gaussian_map
    - gaussian_bayes
    - histogram
    - {name: histogram, label: histogram-scott, params: {width: 1}}
    - kernel
    - {name: kernel, label: kernel-scott, params: {bandwidth: scott}}
    - nearest_neighbours
    - numpy_histogram
    - boost_histogram
    - kdepy_kernel
    - scipy_kernel
    - sklearn_neighbours
  without: [scipy_kernel]
  peers:
    histogram-scott: [numpy_histogram, boost_histogram]
    kernel-scott: [kdepy_kernel]
    nearest_neighbours: [sklearn_neighbours]
- task: density
  simulator: bounded
  params: {dimensions: 2, a: 2, b: 3}
  sizes: {samples: [150, 3000, 30000]}
  methods: *densities
  without: [scipy_kernel]
  peers:
    histogram-scott: [numpy_histogram, boost_histogram]
    kernel-scott: [kdepy_kernel]
    nearest_neighbours: [sklearn_neighbours]
- task: density
  simulator: gaussian
  params: {samples: 1500}
  sizes: {dimensions: [3, 6, 30]}
  methods: *densities
  without: [kdepy_kernel]
  peers:
    histogram-scott: [numpy_histogram, boost_histogram]
    kernel-scott: [scipy_kernel]
    nearest_neighbours: [sklearn_neighbours]
- task: density
  simulator: mixture
  params: {dimensions: 3, components: 4}
  sizes: {samples: [100, 400, 4000]}
  methods:
    - gaussian_mixture
    - {name: kernel, label: kernel-scott, params: {bandwidth: scott}}
    - scipy_kernel
    - sklearn_kernel
  peers: {kernel-scott: [scipy_kernel, sklearn_kernel]}

- task: cumulants
  simulator: sources
  params: {law: laplace}
  sizes: {samples: [200, 20000, 200000]}
  methods: all
  peers: {k_statistics: [scipy_kstat]}
- task: cumulants
  simulator: autoregression
  params: {samples: 3000}
  sizes: {variables: [2, 3, 30]}
  methods: all
  without: [scipy_kstat]
- {task: cumulants, simulator: causal_field, sizes: {side: [16, 100, 316]}}
- {task: cumulants, simulator: markov_chain, sizes: {samples: [200, 20000, 200000]}}
- {task: cumulants, simulator: ising, sizes: {rows: [20, 2000, 20000]}}
