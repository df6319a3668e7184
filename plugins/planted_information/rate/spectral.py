"""The Gaussian upper bound."""

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

import planted
from planted_information.rate.laws import gaussian_rate
from planted_information.rate.signals import above_least, as_signal
from planted_information.rate.task import Signal, entropy_rate

_LONGEST_SEGMENT = 4096


@entropy_rate.method(requires=["scipy.fft", "scipy.special"])
def gaussian_bound(data: Signal, rng: np.random.Generator) -> float:
    """The rate of a Gaussian signal with the same spectrum, which no signal exceeds.

    H ≤ mean over frequency of ½ log₂ 2πe(S + 1/12). The 1/12 is the variance of the uniform
    noise that turns integers into a continuous signal of the same entropy; without it the
    formula is no bound on small signals. S is Welch's estimate, corrected for the bias of its
    logarithm.
    """
    x = above_least(as_signal(data)).astype(np.float64)
    if len(x) < 64:
        raise planted.NotApplicable("a spectrum needs at least 64 samples")
    # scipy.signal.welch takes at least twice as long.
    size = min(_LONGEST_SEGMENT, 2 ** int(np.log2(len(x) / 16)))
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2
    segments = sliding_window_view(x - x.mean(), size)[:: size // 2] * window
    half = (np.abs(scipy.fft.rfft(segments)) ** 2).mean(axis=0) / (window @ window)
    spectrum = np.r_[half, half[-2:0:-1]]
    # Half-overlapping Hann windows correlate by 1/6. The mean of m periodograms is Gamma(m).
    independent = len(segments) / (1 + 2 / 6**2)
    return gaussian_rate(spectrum * independent / np.exp(scipy.special.digamma(independent)))
