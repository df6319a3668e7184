"""The Kalman filter, with the filter's weights as its state."""

import numpy as np
from numpy.random import Generator

from planted_statistics.filters.task import Policy, Stream, tracking
from planted_statistics.samples import AtLeastOne, NonNegative

_DRIFTS = np.r_[0, np.geomspace(1e-6, 1, 7)]


@tracking.method(requires=["planted_statistics.filters.kernels.correction"])
def kalman(
    data: Stream,
    rng: Generator,
    *,
    drift: NonNegative | None = None,
    memory: AtLeastOne | None = None,
) -> Policy:
    """The Kalman filter for weights that walk at random, which learns how fast they do.

    `drift` is the variance of a weight's step, times its input's, over the noise variance. If it
    is unset, eight filters from 0 to 1 run side by side, and are averaged by their likelihoods
    with the noise variance at its best (Magill, 1965). With a `memory`, in steps, only the recent
    likelihood counts, so that a fast filter takes over after a jump.
    """
    from planted_statistics.filters.kernels.correction import kalman_step

    drifts = _DRIFTS if drift is None else np.array([drift], float)
    fading = 1.0 if memory is None else 1 - 1 / memory
    bank, size = len(drifts), data.features + 1
    shapes = 2, (3, data.features), (bank, size), (bank, size, size), (2, bank)
    state = [np.zeros(shape) for shape in shapes]
    return lambda x, y: kalman_step(drifts, fading, *state, np.array(x, float), y)
