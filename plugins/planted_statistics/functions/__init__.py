"""The `regression` task."""

from planted_statistics.functions.calibration import linear_lowess
from planted_statistics.functions.files import recorded_pairs
from planted_statistics.functions.history import autoregressive
from planted_statistics.functions.joint_density import conditional_mean
from planted_statistics.functions.local_lines import lowess
from planted_statistics.functions.metrics import (
    angle,
    coefficient_error,
    coverage,
    error,
    history_error,
    interval_width,
    misclassified,
)
from planted_statistics.functions.networks import mlp, perceptron, rbf_network
from planted_statistics.functions.ordinary import least_squares, weighted_least_squares
from planted_statistics.functions.peers import (
    fastlowess_lowess,
    sklearn_bayesian_linear,
    sklearn_least_squares,
    sklearn_ridge,
    statsmodels_autoregressive,
    statsmodels_least_squares,
    statsmodels_lowess,
)
from planted_statistics.functions.picture import fitted_function
from planted_statistics.functions.references import chance, ideal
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
from planted_statistics.functions.task import (
    Model,
    Pairs,
    Target,
    fit_regressor,
    regression,
    well_formed,
)

__all__ = [
    "Model",
    "Pairs",
    "Target",
    "angle",
    "autoregressive",
    "bayesian_linear",
    "chance",
    "coefficient_error",
    "conditional_mean",
    "coverage",
    "epsilon_svr",
    "error",
    "fastlowess_lowess",
    "fit_regressor",
    "fitted_function",
    "heteroscedastic",
    "history_error",
    "ideal",
    "ill_conditioned",
    "integrate_and_fire",
    "interval_width",
    "lasso",
    "least_squares",
    "linear_lowess",
    "linear_nonlinear",
    "lowess",
    "misclassified",
    "mlp",
    "nu_svr",
    "perceptron",
    "rbf_network",
    "recorded_pairs",
    "regression",
    "ridge",
    "sklearn_bayesian_linear",
    "sklearn_least_squares",
    "sklearn_ridge",
    "smooth",
    "sparse",
    "statsmodels_autoregressive",
    "statsmodels_least_squares",
    "statsmodels_lowess",
    "two_class",
    "weighted_least_squares",
    "well_formed",
]
