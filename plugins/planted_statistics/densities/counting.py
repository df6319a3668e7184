"""The histogram."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from planted_statistics.densities.cells import KERNEL, Grid, tallied
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import refuse_constant
from planted_statistics.samples import Array, Positive, as_rows, as_samples

COLUMNS = "planted_statistics.densities.kernels.columns"
_WIDTHS = np.geomspace(2, 1 / 8, 9)


@density.method(requires=[KERNEL, COLUMNS])
def histogram(data: Array, rng: Generator, *, width: Positive | None = None) -> Density:
    """The share of the samples in each cell, over its volume V. Only occupied cells are kept.

    A whole number of cells spans the samples in each dimension. Their side is at most `width`
    times that of Scott's rule, 3.5σ·n^(−1/(d + 2)), with a σ that resists outliers. If unset, it
    is from 1/8 to 2, and minimises the leave-one-out estimate of ∫(p − q)² − ∫p², which is
    [2 − (n + 1)·Σ shares²]/((n − 1)V) (Rudemo, 1982).
    """
    points = as_samples(data)
    samples = len(points)
    candidates = grids(points, _WIDTHS if width is None else [width])

    def risk(grid: Grid) -> float:
        shares = tallied(points, grid).counts / samples
        relative = np.exp(candidates[0].log_volume() - grid.log_volume())
        return float((2 - (samples + 1) * shares @ shares) * relative)

    grid = min(candidates, key=risk) if width is None else candidates[0]
    tally = tallied(points, grid)
    return stepwise(grid, lambda rows: tally.counts[tally.slots(rows)], samples)


def grids(points: Array, widths: Iterable[float]) -> list[Grid]:
    """The grids over the samples whose sides are at most these multiples of Scott's."""
    from planted_statistics.densities.kernels.columns import extent

    samples, dimensions = points.shape
    low, high, deviations = extent(points)
    refuse_constant(low == high)
    # A thousand or two evenly spaced samples give the quartiles well enough.
    ranked = np.sort(points[:: samples // 1000 or 1].T)
    ranks = np.arange(ranked.shape[1])
    lower, upper = np.transpose(
        [np.interp([ranks[-1] / 4, ranks[-1] * 0.75], ranks, r) for r in ranked]
    )
    spread = np.minimum(deviations, np.where(upper > lower, (upper - lower) / 1.349, np.inf))
    scott = 3.5 * spread * samples ** (-1 / (dimensions + 2))
    return [Grid(low, high, np.ceil((high - low) / (width * scott))) for width in widths]


def stepwise(grid: Grid, counts: Callable[[Array], ArrayLike], samples: int) -> Density:
    """The histogram in which `counts` tells how many of the samples share each row's cell."""

    def log_pdf(values: Array) -> Array:
        rows = as_rows(values, len(grid.bins))
        with np.errstate(divide="ignore"):
            logs: Array = np.log(counts(rows)) - (np.log(samples) + grid.log_volume())
        for column, low, high in zip(rows.T, grid.low, grid.high, strict=True):
            logs[(column < low) | (column > high)] = -np.inf
        return logs

    return Density(log_pdf, vanishes=True)
