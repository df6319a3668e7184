"""Estimators that take the variables, or their ranks, for jointly Gaussian."""

import math
from functools import partial

import numpy as np

import planted
from planted_information.columns import Array, centred, pivoted
from planted_information.covariance import SINGULAR, logdet_bias, pivot_biases
from planted_information.mutual.neighbours import SEARCH, neighbour_entropy
from planted_information.mutual.task import (
    Variables,
    entropy_by_margins,
    estimate,
    mutual_information,
)
from planted_information.mutual.ties import normal_scores


@mutual_information.method
def gaussian(data: Variables, rng: np.random.Generator, *, corrected: bool = True) -> float:
    """The Gaussian formula, which is that of canonical correlation analysis.

    H = ½ ln det(2πe Σ), so I = ½ ln(det Σx det Σy / det Σ) = −½ Σ ln(1 − ρᵢ²) over the
    canonical correlations. `corrected` removes the bias of each log determinant, exactly so
    for Gaussian data.
    """
    return estimate(
        data, partial(_information, corrected=corrected), partial(_entropy, corrected=corrected)
    )


@mutual_information.method(requires=[SEARCH])
def gaussian_copula(data: Variables, rng: np.random.Generator, *, corrected: bool = True) -> float:
    """The Gaussian formula on normal scores, which no increasing map of a column changes.

    See Ince et al. 2017. An entropy takes its marginal terms from nearest neighbours.
    """

    def information(parts: list[Array]) -> float:
        return _information([normal_scores(part) for part in parts], corrected)

    marginal = partial(neighbour_entropy, rng=rng, k=3)
    return estimate(data, information, lambda x: entropy_by_margins(x, marginal, information))


def _information(parts: list[Array], corrected: bool) -> float:
    n, (correlation, _) = len(parts[0]), _correlation(parts)
    kept, sizes, volumes, start = [], [], [], 0
    for part in parts:
        own = slice(start, start + part.shape[1])
        columns, volume = pivoted(correlation[own, own])
        kept.append(columns + start)
        sizes.append(len(columns))
        volumes.append(volume)
        start = own.stop
    if sum(sizes) < len(correlation):
        correlation = correlation[np.ix_(*[np.concatenate(kept)] * 2)]
    ratio = sum(volumes) - _volume(correlation, n)
    if corrected:
        terms = pivot_biases(n - 1, len(correlation)).tolist()
        ratio += sum(terms) - sum(sum(terms[:size]) for size in sizes)
    return ratio / 2


def _entropy(x: Array, corrected: bool) -> float:
    n, d = x.shape
    correlation, deviation = _correlation([x])
    volume = _volume(correlation, n) - (logdet_bias(n - 1, d) if corrected else 0)
    return float(volume / 2 + np.log(deviation).sum() + d / 2 * math.log(2 * math.pi * math.e))


def _correlation(parts: list[Array]) -> tuple[Array, Array]:
    """The correlations of all columns, and the deviation of each."""
    z, unit = centred(*parts)
    # BLAS pads a product of few columns, so that separate dot products are faster.
    gram = z.T @ z if z.shape[1] > 4 else np.vecdot(z.T[:, None], z.T)
    norm = np.sqrt(gram.diagonal())
    return gram / norm / norm[:, None], norm / math.sqrt(len(z) - 1) * unit


def _volume(correlation: Array, n: int) -> float:
    """ln det of a correlation matrix from n samples."""
    if n <= (d := len(correlation)):
        raise planted.NotApplicable(f"a covariance of {d} columns needs more than {n} samples")
    columns, volume = pivoted(correlation)
    if len(columns) < d:
        raise planted.NotApplicable(SINGULAR)
    return volume
