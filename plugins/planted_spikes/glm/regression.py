"""Poisson regression on plain arrays."""

import numpy as np
from numpy.typing import ArrayLike

from planted_spikes.arrays import Floats, as_columns, centre_and_scale, finite
from planted_spikes.glm.design import Design
from planted_spikes.glm.likelihood import Likelihood
from planted_spikes.glm.penalties import GroupL1
from planted_spikes.glm.solver import minimise


def poisson_regression(
    features: ArrayLike, counts: ArrayLike, *, ridge: float = 1.0, l1: float = 0.0, steps: int = 200
) -> tuple[Floats, Floats]:
    """Fit log λ = baseline + features · weights to each column of `counts`.

    Minimises Σₜ (λₜ − yₜ log λₜ) + ½ ridge ‖w‖² + l1 ‖w‖₁, where w are the weights of the
    standardised features. `features` is (samples, features), and `counts` (samples,) or
    (samples, cells). Returns the baselines (cells,) and the weights (cells, features) in the
    features' own units. Warns if `steps` did not suffice.
    """
    x, y = as_columns(finite(features, "the features")), as_columns(finite(counts, "the counts"))
    if len(x) != len(y) or not len(x):
        raise ValueError(f"there are {len(x)} rows of features and {len(y)} of counts")
    if (y < 0).any() or ridge < 0 or l1 < 0:
        raise ValueError("counts and penalties cannot be negative")
    centre, scale = centre_and_scale(x)
    likelihood = Likelihood(Design.of((x - centre) / scale), y.astype(np.float32))
    ridges = np.tile(np.r_[0.0, np.full(x.shape[1], ridge)], (y.shape[1], 1))
    penalties = [GroupL1(1 + np.arange(x.shape[1])[:, None], l1)] * y.shape[1] if l1 else None
    fitted = minimise(likelihood, ridges, penalties, steps=steps).reported()
    weights = fitted[:, 1:] / scale
    return fitted[:, 0] - weights @ centre, weights
