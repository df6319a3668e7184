"""Entropy from Lempel-Ziv complexity."""

import math

import numpy as np

import planted
from planted_information.counting import tally
from planted_information.rate.signals import as_signal
from planted_information.rate.task import Signal, entropy_rate


@entropy_rate.method(requires={"planted_information.rate.kernels.phrases": "numba"})
def lempel_ziv(data: Signal, rng: np.random.Generator) -> float:
    """Normalised Lempel-Ziv complexity: c log₂(n) / n, for c phrases in n samples.

    A phrase is the shortest stretch that has not occurred before (Lempel and Ziv, 1976; for
    spike trains, Amigó et al., 2004). The estimate converges as slowly as 1 / log n, from
    either side.
    """
    from planted_information.rate.kernels.phrases import count_phrases
    from planted_information.rate.kernels.suffixes import suffix_array

    ranks, counts = tally(as_signal(data))
    symbols = ranks.astype(np.uint32)
    phrases = count_phrases(symbols, suffix_array(symbols, len(counts)))
    planted.note(phrases=phrases)
    return float(phrases * math.log2(len(symbols)) / len(symbols))
