"""Estimators that take the variables, or their ranks, for jointly Gaussian."""

import math
from functools import partial

import numpy as np

import planted
from planted_information.columns import Array, independent, standardised
from planted_information.covariance import logdet, logdet_bias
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
    parts = [independent(part) for part in parts]
    joint = _entropy(np.hstack(parts), corrected)
    return sum(_entropy(part, corrected) for part in parts) - joint


def _entropy(x: Array, corrected: bool) -> float:
    n, d = x.shape
    if n <= d:
        raise planted.NotApplicable(f"a covariance of {d} columns needs more than {n} samples")
    z, deviation = standardised(x)
    volume = logdet(z.T @ z / (n - 1)) - (logdet_bias(n - 1, d) if corrected else 0)
    return float(volume / 2 + np.log(deviation).sum() + d / 2 * math.log(2 * math.pi * math.e))
