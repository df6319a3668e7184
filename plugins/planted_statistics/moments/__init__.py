"""The `cumulants` task."""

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
from planted_statistics.moments.picture import distinct_entries
from planted_statistics.moments.references import chance
from planted_statistics.moments.simulators import autoregression, causal_field, sources, windows
from planted_statistics.moments.task import Cumulants, cumulants, well_formed

__all__ = [
    "Cumulants",
    "autoregression",
    "block_jackknife",
    "causal_field",
    "chance",
    "covariance_error",
    "cross_error",
    "cumulants",
    "distinct_entries",
    "fourth_bias",
    "fourth_error",
    "ising",
    "k_statistics",
    "markov_chain",
    "mean_bias",
    "printed_moments",
    "resampled",
    "sample_moments",
    "scipy_kstat",
    "sources",
    "third_bias",
    "third_error",
    "variance_bias",
    "well_formed",
    "windows",
]
