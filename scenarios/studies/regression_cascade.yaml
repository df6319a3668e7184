title: A filter followed by a nonlinearity
description: >-
  The linear fit with a LOWESS curve finds the filter first and the nonlinearity afterwards. The
  perceptron fits both together, but only a sigmoid. Skewed inputs bias the linear fit, and a
  symmetric nonlinearity hides the filter from it.
task: regression
simulator: linear_nonlinear
params: {samples: 500, features: 5}
cases:
  sigmoid: {params: {nonlinearity: sigmoid}}
  skewed: {params: {nonlinearity: sigmoid, law: skewed}}
  rectifier: {params: {nonlinearity: rectifier}}
  square: {params: {nonlinearity: square}}
methods: [ridge, linear_lowess, perceptron, mlp]
references: [chance]
replicates: 10
seed: 0
claims:
  - says: A LOWESS curve cuts the linear model's error to a fifth.
    where: {case: [sigmoid, rectifier]}
    metric: error
    method: linear_lowess
    beats: ridge
    times: 5
    source: Technical Notes, A.3.1
  - says: Where the linear fit is biased, fitting filter and nonlinearity together is far better.
    where: {case: skewed}
    metric: angle
    method: perceptron
    beats: linear_lowess
    times: 3
    source: Technical Notes, A.3.1
  - says: LOWESS wins when the nonlinearity is no sigmoid.
    where: {case: rectifier}
    metric: error
    method: linear_lowess
    beats: perceptron
    times: 1
  - says: A symmetric nonlinearity hides the filter from the linear fit.
    where: {case: square}
    metric: angle
    method: linear_lowess
    at_least: 15
  - says: A hidden layer learns all four.
    metric: error
    method: mlp
    at_most: 0.08
