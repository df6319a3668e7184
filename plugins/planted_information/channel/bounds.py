"""The two classical bounds. Equation numbers are those of "Technical Notes"."""

import math

import numpy as np

import planted
from planted_information.channel.filters import Lags, fitted
from planted_information.channel.preparation import bits, check_length, rate
from planted_information.channel.spectra import Width, bands, coefficients, log_power_ratio, log_snr
from planted_information.channel.task import Signals, information_rate
from planted_information.channel.whitening import whitened
from planted_information.columns import Array, as_columns, independent

_FOLDS = 8


@information_rate.method
def reconstruction(
    data: Signals,
    rng: np.random.Generator,
    *,
    width: Width = None,
    lags: Lags = None,
    corrected: bool = True,
) -> float:
    """The lower bound from reconstructing the stimulus by a linear filter on the response.

    I ≥ mean ½ log₂(P_X / P_N) over frequency, for a Gaussian stimulus and the error N (A.91).
    The error on the very samples that the filter was fitted to is too small, and gives no
    bound, so `corrected` holds each eighth of them out in turn.
    """

    def log_ratio(x: Array, y: Array) -> float:
        fit = fitted(y, x, lags, weighted=corrected, folds=_FOLDS if corrected else 1)
        stimulus, error = (coefficients(s) for s in (fit.target, fit.noise))
        return log_power_ratio(stimulus, error, bands(fit.target.shape, width))

    return rate(data, rng, log_ratio, conditioned=corrected)


@information_rate.method
def repeats(
    data: Signals, rng: np.random.Generator, *, width: Width = None, corrected: bool = True
) -> float:
    """The upper bound from repeats of one stimulus, which needs no model of the channel.

    I ≤ mean ½ log₂(1 + S / N) over frequency, for additive Gaussian noise. As printed, S is the
    power of the mean of R responses and N that of their residuals. `corrected` takes
    N = P_residual R / (R − 1) and S = P_mean − N / R, not clipped at zero, and removes the bias
    of the logarithms.
    """
    responses = np.asarray(() if data.repeats is None else data.repeats)
    if responses.ndim and len(responses) < 2:
        raise planted.NotApplicable("it needs at least two responses to the same stimulus")
    if responses.ndim < 2 or responses.shape[1:2] != np.shape(data.response)[:1]:
        raise ValueError(f"repeats must be (presentations, samples, ...), not {responses.shape}")
    count, n = responses.shape[:2]
    stacked = as_columns(responses.reshape(count * n, -1), "repeats")
    check_length(stacked.shape[1], n)
    y = independent(stacked).reshape(count, n, -1)
    if not (p := y.shape[2]):
        return 0.0
    if corrected:
        y = whitened(np.hstack(list(y))).reshape(-1, count, p).swapaxes(0, 1)
    z, division = coefficients(y), bands(y.shape, width)
    mean = z.mean(axis=0)
    signal, noise = division.power(mean), division.power(z - mean).mean(axis=0)
    ratio = log_snr(signal, noise, division, corrected=corrected, noises=count - 1)
    # S + N is P_mean + P_residual either way, so the correction changes N alone.
    return bits(ratio - corrected * p * math.log(count / (count - 1)))
