title: Blind separation of sub- and super-Gaussian sources
description: >
  Eight independent sources reach eight sensors through a random matrix. The Amari index is 0 when
  each output holds one source. Plain Infomax assumes heavy tails, skewness assumes asymmetry, and
  no method can separate Gaussian sources.
task: basis
simulator: sources
params: {count: 8, samples: 4000}
sweep:
  kind: [super, sub, mixed, skewed, gaussian]
methods:
  - pca
  - {name: infomax, label: plain_infomax, params: {extended: false}}
  - infomax
  - fastica_kurtosis
  - {name: fastica, label: fastica_skewness, params: {contrast: skewness}}
  - sklearn_fastica
  - fastica
replicates: 10
seed: 0
claims:
  - says: The natural gradient separates sources whose density it models.
    source: Stetter, Advanced Statistics
    where: {kind: super}
    metric: amari
    method: plain_infomax
    at_most: 0.03
  - says: With a heavy-tailed model it does not separate sub-Gaussian sources.
    where: {kind: sub}
    metric: amari
    method: plain_infomax
    at_least: 0.2
  - says: Extended Infomax separates both kinds.
    where: {kind: [super, sub, mixed]}
    metric: amari
    method: infomax
    at_most: 0.03
  - says: FastICA with a fitted contrast separates every non-Gaussian kind.
    where: {kind: [super, sub, mixed, skewed]}
    metric: amari
    method: fastica
    at_most: 0.03
  - says: Skewness is blind to symmetric sources.
    where: {kind: [super, sub, mixed]}
    metric: amari
    method: fastica_skewness
    at_least: 0.1
  - says: Decorrelation is not independence, so PCA separates nothing.
    source: Technical Notes, A.1.3
    metric: amari
    method: pca
    at_least: 0.2
  - says: Gaussian sources cannot be separated.
    where: {kind: gaussian}
    metric: amari
    method: fastica
    at_least: 0.2
