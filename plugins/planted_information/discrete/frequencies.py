"""Estimators that start from the observed frequencies, and ignore the size of the alphabet."""

import numpy as np

from planted_information.counting import Integers
from planted_information.discrete.task import Entropies, Symbols, discrete_entropy
from planted_information.discrete.vectors import entropies


@discrete_entropy.method
def plug_in(data: Symbols, rng: np.random.Generator) -> Entropies:
    """The entropy of the observed frequencies.

    H = −Σ p ln p with p = counts / n. It is too low in expectation, and never above ln n.
    """
    return entropies(data, lambda counts, _: plug_in_entropy(counts))


@discrete_entropy.method
def miller_madow(data: Symbols, rng: np.random.Generator) -> Entropies:
    """The plug-in estimate without its first-order bias.

    H = −Σ p ln p + (m − 1) / 2n, for m distinct symbols in n samples (Miller 1955).
    """
    return entropies(data, lambda counts, _: miller_madow_entropy(counts))


@discrete_entropy.method
def chao_shen(data: Symbols, rng: np.random.Generator) -> Entropies:
    """Frequencies shrunk to the sample's coverage, each weighted by its chance to be missed.

    H = −Σ q ln q / (1 − (1 − q)ⁿ) with q = (1 − f₁/n) counts / n, where f₁ symbols were seen
    once (Chao and Shen 2003).
    """
    return entropies(data, lambda counts, _: _chao_shen_entropy(counts))


def plug_in_entropy(counts: Integers) -> float:
    """The plug-in estimate from positive counts."""
    n = counts.sum()
    return float(counts @ np.log(n / counts) / n)


def miller_madow_entropy(counts: Integers) -> float:
    """The Miller-Madow estimate from positive counts."""
    return plug_in_entropy(counts) + (len(counts) - 1) / (2 * int(counts.sum()))


def _chao_shen_entropy(counts: Integers) -> float:
    if len(counts) == 1:
        return 0.0
    n = counts.sum()
    singletons = min(np.count_nonzero(counts == 1), n - 1)  # Or the coverage would be zero.
    q = (1 - singletons / n) * counts / n
    return float(np.sum(q * np.log(q) / np.expm1(n * np.log1p(-q))))
