"""Nearest-neighbour estimators."""

from functools import partial
from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge

import planted
from planted_information.columns import Array, standardised
from planted_information.counting import Integers, tally, tally_words
from planted_information.covariance import cholesky
from planted_information.mutual.task import Variables, estimate, mutual_information
from planted_information.mutual.ties import dequantised, normal_scores, separated, tied

SEARCH = "planted_information.mutual.search"
Neighbours = Annotated[int, Ge(1)]

_MOST_COLUMNS, _MOST_SAMPLES = 10, 100_000  # Past both, a tree visits most pairs of very many.


@mutual_information.method(requires=[SEARCH])
def ksg(
    data: Variables, rng: np.random.Generator, *, k: Neighbours = 3, ranks: bool = False
) -> float:
    """The nearest-neighbour estimator of Kraskov, Stögbauer and Grassberger (2004).

    I = ψ(k) + ψ(n) − mean[ψ(nx) + ψ(ny)], where nx samples, the sample itself among them, are
    nearer in x than its k-th neighbour is in (x, y). As in scikit-learn, columns are scaled to
    unit variance and a negative result is 0. `ranks` takes normal scores instead, which suits
    heavy tails. An entropy is Kozachenko and Leonenko's.

    Ties are broken at random. A row that occurs more than k times needs no neighbours: its own
    counts stand for k, nx and ny (Gao, Kannan, Oh and Viswanath 2017).
    """

    def information(parts: list[Array]) -> float:
        return _information([normal_scores(part) if ranks else part for part in parts], rng, k)

    return estimate(data, information, partial(neighbour_entropy, rng=rng, k=k))


def neighbour_entropy(x: Array, rng: np.random.Generator, k: int) -> float:
    """H = ψ(n) − ψ(k) + d mean ln 2ε, for the distance ε to the k-th neighbour, once whitened."""
    from planted_information.mutual.search import kth_distance

    n, d = x.shape
    _check_size(n, d, k)
    if d > 1 and all(tied(x)):
        _copies(np.hsplit(x, d), k)
    z, deviation = standardised(dequantised(x, rng))
    shape = cholesky(z.T @ z / n)
    radius = kth_distance(scipy.linalg.solve_triangular(shape, z.T, lower=True).T, k)
    if not radius.all():
        raise planted.NotApplicable("the values differ by little more than their rounding error")
    psi = scipy.special.digamma
    volume = np.log(deviation * np.diag(shape)).sum()
    return float(psi(n) - psi(k) + d * np.log(2 * radius).mean() + volume)


def _information(parts: list[Array], rng: np.random.Generator, k: int) -> float:
    from planted_information.mutual.search import count_within, kth_distance

    z, _ = standardised(np.hstack(parts))
    n, d = z.shape
    _check_size(n, d, k)
    parts = np.hsplit(z, np.cumsum([part.shape[1] for part in parts[:-1]]))  # Views of z.

    ties = tied(z)
    # Each sample's counts, (1 + parts, n): in the joint space, then in each part's.
    counts = _copies(parts, k) if all(ties) else np.ones((1 + len(parts), n), dtype=np.intp)
    rare = counts[0] <= k
    if rare.any():
        for column in np.flatnonzero(ties):
            z[:, column] = separated(z[:, column], rng)
        radius = kth_distance(z, k)
        near = [np.full(n, k), *(count_within(part, radius) for part in parts)]
        counts = np.where(rare, near, counts)

    psi = scipy.special.digamma(np.arange(1, n + 1))
    joint, *marginals = psi[counts - 1].mean(axis=1)
    return max(0.0, float(joint + (len(parts) - 1) * psi[-1] - sum(marginals)))


def _copies(parts: list[Array], k: int) -> Integers:
    """How often each sample's row occurs, (1 + parts, n): as a whole, then in each part."""
    tallies = [tally_words(map(tally, part.T)) for part in parts]
    copies = np.array([counts[index] for index, counts in [tally_words(tallies), *tallies]])
    # Rounding repeats a row less often than its parts. Copying a record repeats both alike.
    twins = (copies[0] > 1) & (copies[0] <= k) & (copies == copies[0]).all(axis=0)
    if twins.sum() > max(2 * k, 0.02 * len(twins)):
        raise planted.NotApplicable(
            f"{twins.sum()} rows are exact copies of a few others, as after resampling, and would "
            "pass for dependence: drop the copies, or treat the values as discrete symbols"
        )
    return copies


def _check_size(n: int, d: int, k: int) -> None:
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    if n <= k:
        raise planted.NotApplicable(f"{k} neighbours need more than {n} samples")
    if d > _MOST_COLUMNS and n > _MOST_SAMPLES:
        raise planted.NotApplicable(
            f"the neighbour search in more than {_MOST_COLUMNS} columns is quadratic, and takes "
            f"at most {_MOST_SAMPLES:,} samples"
        )
