"""Densities from counts: of the samples in a cell, or within a radius."""

from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge
from numpy.random import Generator
from numpy.typing import NDArray

import planted
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import refuse_constant, whitened
from planted_statistics.samples import Array, Positive, as_rows, as_table

_COINCIDENT = 1e-9  # In standard deviations.


@density.method
def histogram(data: Array, rng: Generator, *, width: Positive = 1.0) -> Density:
    """The share of the samples in each cell, over its volume. Only occupied cells are kept.

    A whole number of cells spans the samples in each dimension. Their side is at most `width`
    times that of Scott's rule, 3.5σ·n^(−1/(d + 2)), with a σ that resists outliers.
    """
    points = as_table(data)
    low, high, bins = grid(points, width)
    sides = (high - low) / bins

    def keys(rows: Array) -> NDArray[np.uint64]:
        return cell_keys(np.clip((rows - low) / sides, 0, bins - 1))

    cells, counts = np.unique(keys(points), return_counts=True)
    heights = np.log(counts / len(points)) - np.log(sides).sum()

    def log_pdf(values: Array) -> Array:
        rows = as_rows(values, len(bins))
        wanted = keys(rows)
        found = np.searchsorted(cells[:-1], wanted)
        inside = (cells[found] == wanted) & ((low <= rows) & (rows <= high)).all(axis=1)
        return np.where(inside, heights[found], -np.inf)

    return Density(log_pdf, vanishes=True)


def grid(points: Array, width: float) -> tuple[Array, Array, Array]:
    """The least and the greatest value in each dimension, and the number of cells between."""
    samples, dimensions = points.shape
    columns = np.sort(np.ascontiguousarray(points.T))
    low, high = columns[:, 0], columns[:, -1]
    refuse_constant(low == high)
    quartiles = (columns[:, 3 * samples // 4] - columns[:, samples // 4]) / 1.349
    spread = np.minimum(columns.std(axis=1), np.where(quartiles > 0, quartiles, np.inf))
    sides = width * 3.5 * spread * samples ** (-1 / (dimensions + 2))
    return low, high, np.ceil((high - low) / sides)


def cell_keys(cells: Array) -> NDArray[np.uint64]:
    """One integer for each row of cell numbers, which are not negative and are rounded down.

    A grid may have more than 2⁶⁴ cells, so the key is a hash: two cells share one with a chance
    of about 10⁻¹⁹.
    """
    multipliers = np.random.SeedSequence(0).generate_state(cells.shape[1], np.uint64) | np.uint64(1)
    return cells.astype(np.uint64) @ multipliers


@density.method(requires=["scipy.spatial", "scipy.special"])
def nearest_neighbours(
    data: Array, rng: Generator, *, neighbours: Annotated[int, Ge(2)] | None = None
) -> Density:
    """The k-nearest-neighbour estimate (k − 1)/(n·V), whose integral is infinite.

    V is the volume of the ball that reaches the kth sample, after whitening. Unless given, k is
    n^(4/(d + 4)), the best rate, but at most 2√n. Where k samples coincide, V is that of the
    smallest ball that reaches another.
    """
    points, frame = whitened(data)
    samples, dimensions = points.shape
    k = neighbours or max(round(min(samples ** (4 / (dimensions + 4)), 2 * samples**0.5)), 2)
    if k > samples:
        raise planted.NotApplicable(f"{samples} samples are too few for {k} neighbours")
    tree = scipy.spatial.KDTree(points)
    ball = dimensions / 2 * np.log(np.pi) - scipy.special.gammaln(dimensions / 2 + 1)

    def log_pdf(rows: Array) -> Array:
        radii, counts = np.ravel(tree.query(rows, [k])[0]), np.full(len(rows), k - 1)
        if (tied := radii < _COINCIDENT).any():
            counts[tied] = tree.query_ball_point(rows[tied], _COINCIDENT, return_length=True)
            places = scipy.spatial.KDTree(np.unique(points.round(10), axis=0))
            radii[tied] = np.ravel(places.query(rows[tied], [2])[0])
        return np.asarray(np.log(counts / samples) - ball - dimensions * np.log(radii))

    return Density(frame.carry(log_pdf), normalised=False)
