"""Other libraries' regressors on our features."""

from typing import Any, Literal

import numpy as np

from planted_spikes.arrays import Floats
from planted_spikes.encoding.features import Features
from planted_spikes.networks.model import Network


def fit_each_cell(features: Features, regressor: Any, order: Literal["C", "F"] = "C") -> Network:
    """The network from `regressor(cell)`, fitted to each cell that fires."""
    likelihood, matrix = features.likelihood, np.asarray(design_matrix(features), order=order)
    weights = likelihood.constant()
    for cell in np.flatnonzero(likelihood.spikes):
        fitted = regressor(cell).fit(matrix, likelihood.counts[:, cell].copy())
        weights[cell] = np.r_[fitted.intercept_, fitted.coef_]
    return features.network(weights)


def design_matrix(features: Features) -> Floats:
    """The design written out, without its constant."""
    design = features.likelihood.design
    return np.hstack([np.repeat(design.slow[:, 1:], design.repeat, axis=0), design.fast])
