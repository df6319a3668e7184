title: XOR needs a hidden layer
description: >-
  Labels of ±1 in a square, 5% of them flipped. No straight line gets more than three quarters of
  XOR right.
task: regression
simulator: two_class
params: {samples: 200}
sweep:
  rule: [linear, xor]
methods: [least_squares, perceptron, rbf_network, mlp, epsilon_svr]
references: [chance]
replicates: 8
seed: 0
claims:
  - says: A perceptron learns a linearly separable rule.
    where: {rule: linear}
    metric: misclassified
    method: perceptron
    at_most: 0.05
    source: Technical Notes, A.3.1
  - says: It cannot learn XOR.
    where: {rule: xor}
    metric: misclassified
    method: perceptron
    at_least: 0.25
    source: Technical Notes, A.3.1
  - says: A hidden layer can.
    where: {rule: xor}
    metric: misclassified
    method: mlp
    at_most: 0.13
    source: Technical Notes, A.3.1
  - says: So can radial units.
    where: {rule: xor}
    metric: misclassified
    method: rbf_network
    at_most: 0.13
  - says: So can a Gaussian kernel.
    where: {rule: xor}
    metric: misclassified
    method: epsilon_svr
    at_most: 0.13
