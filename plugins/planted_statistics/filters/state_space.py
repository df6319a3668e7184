"""The Kalman filter, with the filter's weights as its state."""

import numpy as np
from numpy.random import Generator

from planted_statistics.filters.running import Spread
from planted_statistics.filters.task import Policy, Stream, tracking
from planted_statistics.samples import Array, AtLeastOne, NonNegative

_DRIFTS = np.r_[0, np.geomspace(1e-6, 1, 7)]


def correct(means: Array, covariances: Array, x: Array, y: float) -> tuple[Array, Array]:
    """Condition Gaussian states on y = xᵀα + noise, in place. Return each error e and variance s.

    `means` are (filters, size), `covariances` P (filters, size, size), in units of the noise
    variance. With s = 1 + xᵀPx: α += Px·e/s and P −= PxxᵀP/s.
    """
    spread = covariances @ x
    errors, variances = y - means @ x, 1 + spread @ x
    means += spread * (errors / variances)[:, None]
    spread /= np.sqrt(variances)[:, None]  # This way P stays exactly symmetric.
    covariances -= spread[:, :, None] * spread[:, None, :]
    return errors, variances


@tracking.method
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
    drifts = _DRIFTS if drift is None else np.array([drift])
    fading = 1.0 if memory is None else 1 - 1 / memory
    size, inputs = data.features + 1, Spread(data.features)
    # The state is the output at the mean input, then the weights.
    means, covariances = np.zeros((len(drifts), size)), np.zeros((len(drifts), size, size))
    diagonals = covariances.reshape(len(drifts), -1)[:, :: size + 1]
    precision, regressors = np.r_[1.0, np.zeros(data.features)], np.ones(size)
    squares, logs, count = np.zeros(len(drifts)), np.zeros(len(drifts)), 0.0

    def update(x: Array, y: float) -> Array:
        nonlocal count
        shift = inputs.add(x)
        if inputs.count == 1:  # A flat prior on the level, after one sample.
            means[:, 0], diagonals[:, 0] = y, 1.0
            return np.array(means[0])
        fresh = precision == 0
        np.divide(1, inputs.variance, out=precision[1:], where=inputs.variance > 0)
        # A weight gets its prior when its input first varies, and so shows its units.
        diagonals[:] += (drifts[:, None] + fresh) * precision
        means[:, 0] += means[:, 1:] @ shift
        covariances[:, 0, :] += shift @ covariances[:, 1:, :]
        covariances[:, 0, 0] += covariances[:, 0, 1:] @ shift
        covariances[:, 1:, 0] = covariances[:, 0, 1:]
        regressors[1:] = x - inputs.mean
        errors, variances = correct(means, covariances, regressors, y)

        count = fading * count + 1
        squares[:] = fading * squares + errors * errors / variances
        logs[:] = fading * logs + np.log(variances)
        costs = logs + count * np.log(squares + np.finfo(float).tiny)
        shares = np.exp((costs.min() - costs) / 2)
        estimate: Array = shares @ means / shares.sum()
        estimate[0] -= inputs.mean @ estimate[1:]
        return estimate

    return update
