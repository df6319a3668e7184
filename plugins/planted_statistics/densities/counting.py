"""Densities from counts: of the samples in a cell, or within a radius."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

import planted
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import refuse_constant, whitened
from planted_statistics.samples import Array, Positive, as_rows, as_samples

_COINCIDENT = 1e-9  # In standard deviations.
_WIDTHS = np.geomspace(2, 1 / 8, 9)


@dataclass(frozen=True)
class Grid:
    """`bins` equal cells from `low` to `high`, in each dimension."""

    low: Array
    high: Array
    bins: Array

    def cells(self, rows: Array) -> Array:
        """Each row's place in cells, to be rounded down. Those outside go to the nearest."""
        places = rows - self.low
        places *= self.bins / (self.high - self.low)
        return np.clip(places, 0, self.bins - 1, out=places)

    def log_volume(self) -> float:
        """Of one cell."""
        return float(np.log((self.high - self.low) / self.bins).sum())

    def density(self, counts: Callable[[Array], ArrayLike], samples: int) -> Density:
        """The histogram in which `counts` tells how many of the samples lie in given cells."""

        def log_pdf(values: Array) -> Array:
            rows = as_rows(values, len(self.bins))
            inside = ((self.low <= rows) & (rows <= self.high)).all(axis=1)
            with np.errstate(divide="ignore"):
                logs = np.log(np.where(inside, counts(self.cells(rows)), 0) / samples)
            return np.asarray(logs - self.log_volume())

        return Density(log_pdf, vanishes=True)


@density.method
def histogram(data: Array, rng: Generator, *, width: Positive | None = None) -> Density:
    """The share of the samples in each cell, over its volume V. Only occupied cells are kept.

    A whole number of cells spans the samples in each dimension. Their side is at most `width`
    times that of Scott's rule, 3.5σ·n^(−1/(d + 2)), with a σ that resists outliers. If unset, it
    is from 1/8 to 2, and minimises the leave-one-out estimate of ∫(p − q)² − ∫p², which is
    [2 − (n + 1)·Σ shares²]/((n − 1)V) (Rudemo, 1982).
    """
    points = np.asfortranarray(as_samples(data))  # Every pass runs down the columns.
    samples = len(points)
    candidates = grids(points, _WIDTHS if width is None else [width])
    fits = [np.unique(cell_keys(grid.cells(points)), return_counts=True) for grid in candidates]
    risks = [
        (2 - (samples + 1) * np.sum((counts / samples) ** 2))
        * np.exp(candidates[0].log_volume() - grid.log_volume())
        for grid, (_, counts) in zip(candidates, fits, strict=True)
    ]
    best = int(np.argmin(risks))
    keys, counts = fits[best]

    def count(cells: Array) -> ArrayLike:
        wanted = cell_keys(cells)
        found = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[found] == wanted, counts[found], 0)

    return candidates[best].density(count, samples)


def grids(points: Array, widths: Iterable[float]) -> list[Grid]:
    """The grids over the samples whose sides are at most these multiples of Scott's."""
    samples, dimensions = points.shape
    columns = np.ascontiguousarray(points.T)
    low, high = columns.min(axis=1), columns.max(axis=1)
    refuse_constant(low == high)
    # A thousand or two evenly spaced samples give the quartiles well enough.
    quartiles = np.diff(np.quantile(columns[:, :: samples // 1000 or 1], [0.25, 0.75], axis=1).T)
    spread = np.minimum(
        columns.std(axis=1), np.where(quartiles > 0, quartiles / 1.349, np.inf)[:, 0]
    )
    scott = 3.5 * spread * samples ** (-1 / (dimensions + 2))
    return [Grid(low, high, np.ceil((high - low) / (width * scott))) for width in widths]


def cell_keys(cells: Array) -> NDArray[np.uint64]:
    """One integer for each row of cell numbers, which are not negative and are rounded down.

    A grid may have more than 2⁶⁴ cells, so the key is a hash: two cells share one with a chance
    of about 10⁻¹⁹.
    """
    multipliers = np.random.SeedSequence(0).generate_state(cells.shape[1], np.uint64) | np.uint64(1)
    keys: NDArray[np.uint64] = np.einsum(
        "ij,j->i", cells.astype(np.int64).view(np.uint64), multipliers
    )
    return keys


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
