"""Estimates from covariances in time. Equation numbers are those of "Technical Notes"."""

import numpy as np

import planted
from planted_information.channel.filters import Lags, fitted
from planted_information.channel.preparation import rate
from planted_information.channel.task import Signals, information_rate
from planted_information.channel.windows import (
    check_window,
    generous_choice,
    gram,
    innovations,
    longest_window,
    windows,
)
from planted_information.columns import Array
from planted_information.covariance import logdet, logdet_bias
from planted_information.quantity import Count


@information_rate.method
def windowed(
    data: Signals,
    rng: np.random.Generator,
    *,
    window: Count | None = None,
    columns: Count | None = None,
    lags: Lags = None,
    corrected: bool = True,
) -> float:
    """The covariances of the response and of its residual, over a sliding window.

    I = ½ log₂(det Λ_Y / det Λ_N) / K for windows of K samples, by default 32 (A.92 to A.96), or
    for as many random ones as `columns` (A.97). det Λ is the product of the squared singular
    values of the matrix of windows, and a Cholesky factor gives it sooner. `corrected` takes
    the growth of the logarithm from K − 1 to K samples, which sheds the window's edge.
    """

    def log_ratio(x: Array, y: Array) -> float:
        fit = fitted(x, y, lags, weighted=corrected)
        n, p = fit.target.shape
        length = window or min(32, longest_window(n, p))
        count = n - length + 1
        check_window(length, p, min(count, columns or count))
        drawn = rng.choice(count, columns, replace=False) if columns and columns < count else None

        def volume(signal: Array) -> float:
            if drawn is None:
                total = gram(signal, length, padded=not corrected)
            else:
                sample = windows(signal, length)[drawn].reshape(len(drawn), -1)
                total = sample.T @ sample
            return float(logdet(innovations(total, p)[-1]) if corrected else logdet(total) / length)

        return volume(fit.target) - volume(fit.noise) - corrected * fit.overfit

    return rate(data, rng, log_ratio, conditioned=corrected)


@information_rate.method
def autoregressive(
    data: Signals, rng: np.random.Generator, *, order: Lags = None, corrected: bool = True
) -> float:
    """The innovations of the stimulus, of the response, and of both together.

    I = ½ log₂(det Σx det Σy / det Σxy), where each Σ is the error of a least-squares prediction
    from the last `order` samples (Geweke 1982). `corrected` removes each determinant's bias.
    """

    def log_ratio(x: Array, y: Array) -> float:
        both = np.asfortranarray(np.hstack([x, y]))
        n, c = both.shape
        most = longest_window(n, c) - 1 if order is None else order
        check_window(most + 1, c, n - most)
        # Rows of the Gram matrix: the past from the latest sample back, then the present.
        rows = np.roll(np.arange((most + 1) * c).reshape(-1, c)[::-1], -1, axis=0)
        total, count = gram(both, most + 1), n - most

        def residuals(channels: slice) -> Array:
            chosen, p = rows[:, channels].ravel(), rows[0, channels].size
            return innovations(total[chosen].take(chosen, axis=1), p)[::p]

        sides = [residuals(slice(x.shape[1])), residuals(slice(x.shape[1], c)), residuals(slice(c))]
        used = most
        if order is None:
            used = generous_choice(sides[-1], c * np.arange(most + 1), count)
        planted.note(lags_used=used)

        def volume(residual: Array) -> float:
            p = len(residual)
            freedom = count - used * p
            if not corrected:
                return float(logdet(residual / count))
            return float(logdet(residual / freedom) - logdet_bias(freedom, p))

        stimulus, response, joint = (volume(side[used]) for side in sides)
        return stimulus + response - joint

    return rate(data, rng, log_ratio, conditioned=corrected)
