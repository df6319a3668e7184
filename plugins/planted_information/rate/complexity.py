"""Entropy from Lempel-Ziv complexity."""

import math

import numpy as np
from numpy.typing import NDArray

import planted
from planted_information.rate.signals import as_signal, ranked
from planted_information.rate.task import Signal, entropy_rate


@entropy_rate.method(requires={"planted_information.rate.kernels.phrases": "numba"})
def lempel_ziv(data: Signal, rng: np.random.Generator) -> float:
    """Normalised Lempel-Ziv complexity: c log₂(n) / n, for c phrases in n samples.

    A phrase is the shortest stretch that has not occurred before (Lempel and Ziv, 1976; for
    spike trains, Amigó et al., 2004). The estimate converges as slowly as 1 / log n, from
    either side.
    """
    from planted_information.rate.kernels.phrases import count_phrases

    _, symbols = ranked(as_signal(data))
    phrases = count_phrases(symbols, suffix_array(symbols))
    planted.note(phrases=phrases)
    return float(phrases * math.log2(len(symbols)) / len(symbols))


def suffix_array(symbols: NDArray[np.int64]) -> NDArray[np.int64]:
    """The starts of all suffixes in sorted order, by ranking ever longer prefixes."""
    n = len(symbols)
    ranks, length = symbols + 1, 1  # 0 stands for the end of the sequence
    while True:
        base = int(ranks.max()) + 1
        pieces = 62 // base.bit_length()  # as many prefixes, end to end, as fit in one key
        keys = np.zeros(n, np.int64)
        for shift in range(0, pieces * length, length):
            keys *= base
            keys[: max(n - shift, 0)] += ranks[shift:]
        order = keys.argsort()
        ranks[order] = np.r_[True, np.diff(keys[order]) > 0].cumsum()
        if ranks[order[-1]] == n:
            return order
        length *= pieces
