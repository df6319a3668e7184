"""Regression, tracking, density estimation and cumulants.

The subpackages `functions`, `filters`, `densities` and `moments` hold these four tasks. Names that
several of them use, such as `error` and `chance`, are found only there.
"""

from planted_statistics.densities.counting import histogram
from planted_statistics.densities.files import recorded_points
from planted_statistics.densities.metrics import distance, kl, log_loss, total_variation
from planted_statistics.densities.neighbours import nearest_neighbours
from planted_statistics.densities.parametric import (
    gaussian_bayes,
    gaussian_map,
    gaussian_mixture,
    gaussian_ml,
)
from planted_statistics.densities.peers import (
    boost_histogram,
    kdepy_kernel,
    numpy_histogram,
    scipy_kernel,
    sklearn_kernel,
    sklearn_neighbours,
)
from planted_statistics.densities.simulators import (
    bounded,
    gaussian,
    heavy_tailed,
    mixture,
)
from planted_statistics.densities.smoothing import kernel
from planted_statistics.densities.task import Density, Evaluation, Source, density, evaluate
from planted_statistics.filters.files import recorded_stream
from planted_statistics.filters.forgetting import rls, rls_printed, static_ridge
from planted_statistics.filters.metrics import prediction_error, recovery
from planted_statistics.filters.peers import filterpy_kalman, padasip_rls
from planted_statistics.filters.simulators import drifting, jumping
from planted_statistics.filters.state_space import kalman
from planted_statistics.filters.task import Policy, Stream, System, Track, follow, tracking
from planted_statistics.functions.calibration import linear_lowess
from planted_statistics.functions.files import recorded_pairs
from planted_statistics.functions.history import autoregressive
from planted_statistics.functions.joint_density import conditional_mean
from planted_statistics.functions.local_lines import lowess
from planted_statistics.functions.metrics import (
    angle,
    coefficient_error,
    coverage,
    history_error,
    interval_width,
    misclassified,
)
from planted_statistics.functions.networks import mlp, perceptron, rbf_network
from planted_statistics.functions.ordinary import (
    least_squares,
    weighted_least_squares,
)
from planted_statistics.functions.peers import (
    fastlowess_lowess,
    sklearn_bayesian_linear,
    sklearn_least_squares,
    sklearn_ridge,
    statsmodels_autoregressive,
    statsmodels_least_squares,
    statsmodels_lowess,
)
from planted_statistics.functions.shrinkage import bayesian_linear, lasso, ridge
from planted_statistics.functions.simulators import (
    heteroscedastic,
    ill_conditioned,
    integrate_and_fire,
    linear_nonlinear,
    smooth,
    sparse,
    two_class,
)
from planted_statistics.functions.support_vectors import epsilon_svr, nu_svr
from planted_statistics.functions.task import Model, Pairs, Target, regression
from planted_statistics.moments.chains import ising, markov_chain
from planted_statistics.moments.estimators import (
    block_jackknife,
    k_statistics,
    printed_moments,
    sample_moments,
)
from planted_statistics.moments.files import resampled
from planted_statistics.moments.metrics import (
    covariance_error,
    cross_error,
    fourth_bias,
    fourth_error,
    mean_bias,
    third_bias,
    third_error,
    variance_bias,
)
from planted_statistics.moments.peers import scipy_kstat
from planted_statistics.moments.simulators import (
    autoregression,
    causal_field,
    sources,
    windows,
)
from planted_statistics.moments.task import Cumulants, cumulants

__all__ = [
    "Cumulants",
    "Density",
    "Evaluation",
    "Model",
    "Pairs",
    "Policy",
    "Source",
    "Stream",
    "System",
    "Target",
    "Track",
    "angle",
    "autoregression",
    "autoregressive",
    "bayesian_linear",
    "block_jackknife",
    "boost_histogram",
    "bounded",
    "causal_field",
    "coefficient_error",
    "conditional_mean",
    "covariance_error",
    "coverage",
    "cross_error",
    "cumulants",
    "density",
    "distance",
    "drifting",
    "epsilon_svr",
    "evaluate",
    "fastlowess_lowess",
    "filterpy_kalman",
    "follow",
    "fourth_bias",
    "fourth_error",
    "gaussian",
    "gaussian_bayes",
    "gaussian_map",
    "gaussian_mixture",
    "gaussian_ml",
    "heavy_tailed",
    "heteroscedastic",
    "histogram",
    "history_error",
    "ill_conditioned",
    "integrate_and_fire",
    "interval_width",
    "ising",
    "jumping",
    "k_statistics",
    "kalman",
    "kdepy_kernel",
    "kernel",
    "kl",
    "lasso",
    "least_squares",
    "linear_lowess",
    "linear_nonlinear",
    "log_loss",
    "lowess",
    "markov_chain",
    "mean_bias",
    "misclassified",
    "mixture",
    "mlp",
    "nearest_neighbours",
    "nu_svr",
    "numpy_histogram",
    "padasip_rls",
    "perceptron",
    "prediction_error",
    "printed_moments",
    "rbf_network",
    "recorded_pairs",
    "recorded_points",
    "recorded_stream",
    "recovery",
    "regression",
    "resampled",
    "ridge",
    "rls",
    "rls_printed",
    "sample_moments",
    "scipy_kernel",
    "scipy_kstat",
    "sklearn_bayesian_linear",
    "sklearn_kernel",
    "sklearn_least_squares",
    "sklearn_neighbours",
    "sklearn_ridge",
    "smooth",
    "sources",
    "sparse",
    "static_ridge",
    "statsmodels_autoregressive",
    "statsmodels_least_squares",
    "statsmodels_lowess",
    "third_bias",
    "third_error",
    "total_variation",
    "tracking",
    "two_class",
    "variance_bias",
    "weighted_least_squares",
    "windows",
]
