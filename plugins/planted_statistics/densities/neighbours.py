"""The density from the distance to a point's kth nearest sample."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge
from numpy.random import Generator

import planted
from planted_statistics.densities.sums import closeness
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import whitened
from planted_statistics.samples import Array, reach_on_line

Neighbours = Annotated[int, Ge(2)]
# Given the samples and k, the distance from each of some rows to its kth nearest sample.
Search = Callable[[Array, int], Callable[[Array], Array]]

_COINCIDENT = 1e-9  # In standard deviations.


@density.method(requires=["scipy.spatial", "scipy.special"])
def nearest_neighbours(
    data: Array, rng: Generator, *, neighbours: Neighbours | None = None
) -> Density:
    """The k-nearest-neighbour estimate (k − 1)/(n·V), whose integral is infinite.

    V is the volume of the ball that reaches the kth sample, after whitening. Unless given, k is
    n^(4/(d + 4)), the best rate, but at most 2√n. Where k samples coincide, V is that of the
    smallest ball that reaches another.
    """
    return by_radius(data, neighbours, _search)


def by_radius(data: Array, neighbours: int | None, search: Search) -> Density:
    """`nearest_neighbours`, with the radii that `search` finds."""
    points, frame = whitened(data)
    samples, dimensions = points.shape
    k = neighbours or max(round(min(samples ** (4 / (dimensions + 4)), 2 * samples**0.5)), 2)
    if k > samples:
        raise planted.NotApplicable(f"{samples} samples are too few for {k} neighbours")
    radius = search(points, k)
    ball = dimensions / 2 * np.log(np.pi) - scipy.special.gammaln(dimensions / 2 + 1)

    def log_pdf(rows: Array) -> Array:
        radii, counts = radius(rows), np.full(len(rows), k - 1)
        if (tied := radii < _COINCIDENT).any():
            tree = scipy.spatial.KDTree(points)
            counts[tied] = tree.query_ball_point(rows[tied], _COINCIDENT, return_length=True)
            places = scipy.spatial.KDTree(np.unique(points.round(10), axis=0))
            radii[tied] = np.ravel(places.query(rows[tied], [2])[0])
        return np.asarray(np.log(counts / samples) - ball - dimensions * np.log(radii))

    return Density(frame.carry(log_pdf), normalised=False)


def _search(points: Array, k: int) -> Callable[[Array], Array]:
    samples, dimensions = points.shape
    if dimensions == 1:
        line = np.sort(points[:, 0])
        return lambda rows: reach_on_line(line, rows[:, 0], k)
    # A tree visits more samples with each dimension, and each costs it more than it costs BLAS.
    if samples > 15 * k * 1.6 ** min(dimensions, 50):
        return _by_tree(points, k)

    def radius(rows: Array) -> Array:
        kth = [np.partition(each, -k)[:, -k].copy() for each in closeness(rows, points)]
        lengths = np.einsum("ij,ij->i", rows, rows)
        squares = lengths - 2 * np.concatenate(kth)
        if (rounded := squares < 1e-6 * (1 + lengths)).any():  # The difference lost its digits.
            squares[rounded] = _by_tree(points, k)(rows[rounded]) ** 2
        return np.asarray(np.sqrt(squares))

    return radius


def _by_tree(points: Array, k: int) -> Callable[[Array], Array]:
    tree = scipy.spatial.KDTree(points, leafsize=32)
    return lambda rows: np.ravel(tree.query(rows, [k])[0])
