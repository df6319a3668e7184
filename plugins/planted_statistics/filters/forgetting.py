"""Least squares on a past that fades."""

import numpy as np
import scipy
from numpy.random import Generator

from planted_statistics.filters.running import Moments, Spread
from planted_statistics.filters.task import Policy, Stream, tracking
from planted_statistics.samples import Array, Fraction, Positive


@tracking.method(requires=["scipy.linalg"])
def static_ridge(data: Stream, rng: Generator, *, penalty: Positive = 1.0) -> Policy:
    """Ridge regression on all samples so far, as if the filter never changed."""
    return rls(data, rng, forgetting=1.0, penalty=penalty)


@tracking.method(requires=["scipy.linalg"])
def rls(
    data: Stream, rng: Generator, *, forgetting: Fraction = 0.98, penalty: Positive = 1.0
) -> Policy:
    """Recursive least squares with forgetting, and a ridge that does not fade.

    Φ ← ξΦ + xxᵀ, ψ ← ξψ + xy and α = (Φ + λI)⁻¹ψ, about the fading means. This is the step
    α += (Φ + λI)⁻¹[x·e − (1 − ξ)λα]. λ is `penalty` times each input's variance so far.
    """
    return _adaptive(data.features, forgetting, penalty, exact=True)


@tracking.method(requires=["scipy.linalg"])
def rls_printed(
    data: Stream, rng: Generator, *, forgetting: Fraction = 0.98, penalty: Positive = 1.0
) -> Policy:
    """The step α += (Φ + λI)⁻¹x·e of the Technical Notes (A.64), which loses the ridge.

    When the past fades, λ then only slows the filter: nothing draws it towards zero.
    """
    return _adaptive(data.features, forgetting, penalty, exact=False)


def _adaptive(features: int, forgetting: float, penalty: float, exact: bool) -> Policy:
    recent = Moments(features + 1, forgetting)
    spread = Spread(features)
    weights, ridge = np.zeros(features), np.zeros(features)

    def update(x: Array, y: float) -> Array:
        news = recent.add(np.concatenate((x, (y,))))
        spread.add(x)
        # An input that has not varied yet keeps a weight of zero under any ridge.
        before = ridge.copy()
        ridge[:] = np.where(spread.variance > 0, penalty * spread.variance, 1.0)
        auto, cross = recent.products[:-1, :-1] + np.diag(ridge), recent.products[:-1, -1]
        if exact:
            weights[:] = _solve(auto, cross)
        else:  # The last term only follows the units of λ, as the variances become known.
            error = news[-1] - news[:-1] @ weights
            weights[:] += _solve(auto, news[:-1] * error - (ridge - before) * weights)
        return np.concatenate(((recent.mean[-1] - recent.mean[:-1] @ weights,), weights))

    return update


def _solve(matrix: Array, vector: Array) -> Array:
    # LAPACK directly: the checks in scipy.linalg.solve would take most of each step.
    _, solution, failed = scipy.linalg.lapack.dposv(matrix, vector)
    if failed:
        raise ValueError("the inputs are collinear, and the penalty is too small to resolve them")
    return np.asarray(solution)
