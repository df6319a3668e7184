title: Logistic and Poisson regression beside scikit-learn and glum
description: >
  One filter without a prior, under correlated Gaussian noise. The peers run with their default
  solvers and no penalty.
task: receptive_field
simulator: model_cell
params: {side: 16, trials: 100000, stimulus: correlated}
methods:
  - {name: logistic, params: {prior: none}}
  - {estimator: sklearn.linear_model.LogisticRegression, label: sklearn_logistic, params: {C: .inf, max_iter: 1000}}
  - {name: poisson_glm, params: {prior: none}}
  - {estimator: sklearn.linear_model.PoissonRegressor, label: sklearn_poisson, params: {alpha: 0, max_iter: 1000}}
  - {estimator: glum.GeneralizedLinearRegressor, label: glum_poisson, params: {family: poisson, alpha: 0}}
references: []
replicates: 5
seed: 0
claims:
  - says: Our logistic regression is twice as fast as scikit-learn's.
    metric: seconds
    method: logistic
    beats: sklearn_logistic
    times: 2
  - says: It is as accurate.
    metric: information
    method: logistic
    ties: sklearn_logistic
    within: 0.005
  - says: Our Poisson GLM is twice as fast as scikit-learn's.
    metric: seconds
    method: poisson_glm
    beats: sklearn_poisson
    times: 2
  - says: It is twice as fast as glum's.
    metric: seconds
    method: poisson_glm
    beats: glum_poisson
    times: 2
  - says: It is as accurate as scikit-learn's.
    metric: information
    method: poisson_glm
    ties: sklearn_poisson
    within: 0.005
  - says: It is as accurate as glum's.
    metric: information
    method: poisson_glm
    ties: glum_poisson
    within: 0.005
