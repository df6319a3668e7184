"""Estimators of cumulants. mₙ is a central moment of the n samples."""

import numpy as np
from numpy.random import Generator

from planted_statistics.moments.task import Cumulants, cumulants
from planted_statistics.moments.tensors import of_law, pairings
from planted_statistics.samples import Array, Size, as_samples, require_samples


@cumulants.method
def sample_moments(data: Array, rng: Generator) -> Cumulants:
    """Cumulants from the samples' moments: m₂, m₃ and m₄ − 3m₂². Their bias falls as 1/n."""
    return of_law(as_samples(data))


@cumulants.method
def printed_moments(data: Array, rng: Generator) -> Cumulants:
    """Stetter's formulas as printed, whose third cumulant ends in +μ³ where +2μ³ is right.

    κ₃ = ⟨x³⟩ − 3⟨x²⟩μ + μ³ falls short by μ³, so it is right only for a mean of zero.
    """
    right = sample_moments(data, rng)
    return right._replace(third=right.third - np.einsum("i,j,k->ijk", *[right.mean] * 3))


@cumulants.method
def k_statistics(data: Array, rng: Generator) -> Cumulants:
    """Fisher's k-statistics, which have no bias if the samples are independent.

    k₂ = n·m₂/(n − 1), k₃ = n²·m₃/((n − 1)(n − 2)) and
    k₄ = n²[(n + 1)m₄ − 3(n − 1)m₂²]/((n − 1)(n − 2)(n − 3)). Across variables, 3m₂² is the sum
    over the three pairings.
    """
    values = as_samples(data)
    require_samples(values, 4)
    n, (mean, second, third, fourth) = len(values), of_law(values)
    return Cumulants(
        mean,
        n / (n - 1) * second,
        n**2 / ((n - 1) * (n - 2)) * third,
        n**2 / ((n - 1) * (n - 2) * (n - 3)) * ((n + 1) * fourth + 2 * pairings(second)),
    )


@cumulants.method
def block_jackknife(data: Array, rng: Generator, *, blocks: Size = 4) -> Cumulants:
    """Sample moments less their 1/n bias, which holds for dependent samples too.

    With g runs of consecutive rows left out in turn, it is g·κ(all) − (g − 1)·mean κ(rest)
    (Quenouille, 1949). Each run must be longer than the dependence lasts.
    """
    values = as_samples(data)
    require_samples(values, 2 * blocks)
    runs = np.array_split(np.arange(len(values)), blocks)
    total = [blocks * tensor for tensor in of_law(values)]
    for run in runs:
        share = 1 - len(run) / len(values)  # (g − 1)/g, and right for unequal runs too.
        for tensor, rest in zip(total, of_law(np.delete(values, run, axis=0)), strict=True):
            tensor -= share * rest
    return Cumulants(*total)
