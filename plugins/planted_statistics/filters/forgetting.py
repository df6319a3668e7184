"""Least squares on a past that fades."""

import numpy as np
from numpy.random import Generator

from planted_statistics.filters.task import Policy, Stream, tracking
from planted_statistics.samples import Array, Fraction, Positive

_KERNEL = ["planted_statistics.filters.kernels.recursion"]


@tracking.method(requires=_KERNEL)
def static_ridge(data: Stream, rng: Generator, *, penalty: Positive = 1.0) -> Policy:
    """Ridge regression on all samples so far, as if the filter never changed."""
    return rls(data, rng, forgetting=1.0, penalty=penalty)


@tracking.method(requires=_KERNEL)
def rls(
    data: Stream, rng: Generator, *, forgetting: Fraction = 0.98, penalty: Positive = 1.0
) -> Policy:
    """Recursive least squares with forgetting, and a ridge that does not fade.

    Φ ← ξΦ + xxᵀ, ψ ← ξψ + xy and α = (Φ + λI)⁻¹ψ, about the fading means. This is the step
    α += (Φ + λI)⁻¹[x·e − (1 − ξ)λα]. λ is `penalty` times each input's variance so far.
    """
    return _adaptive(data.features, forgetting, penalty, exact=True)


@tracking.method(requires=_KERNEL)
def rls_printed(
    data: Stream, rng: Generator, *, forgetting: Fraction = 0.98, penalty: Positive = 1.0
) -> Policy:
    """The step α += (Φ + λI)⁻¹x·e of the Technical Notes (A.64), which loses the ridge.

    When the past fades, λ then only slows the filter: nothing draws it towards zero.
    """
    return _adaptive(data.features, forgetting, penalty, exact=False)


def _adaptive(features: int, forgetting: float, penalty: float, exact: bool) -> Policy:
    from planted_statistics.filters.kernels.recursion import rls_step

    shapes = 2, (5, features), features + 1, (features + 1, features), (features, features)
    state = [np.zeros(shape) for shape in shapes]

    def update(x: Array, y: float) -> Array:
        try:
            estimate: Array = rls_step(forgetting, penalty, exact, *state, np.array(x, float), y)
        except np.linalg.LinAlgError:
            raise ValueError(
                "the inputs are collinear, and the penalty is too small to resolve them"
            ) from None
        return estimate

    return update
