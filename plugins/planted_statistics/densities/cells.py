"""Grids of equal cells, and the samples that lie in each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from planted_statistics.samples import Array

KERNEL = "planted_statistics.densities.kernels.hashing"


@dataclass(frozen=True)
class Grid:
    """`bins` equal cells from `low` to `high`, in each dimension."""

    low: Array
    high: Array
    bins: Array

    def log_volume(self) -> float:
        """Of one cell."""
        return float(np.log((self.high - self.low) / self.bins).sum())


@dataclass(frozen=True)
class Tally:
    """The `counts` of the occupied cells among zeros, and `slots`, which maps rows to them."""

    counts: NDArray[np.int64]
    slots: Callable[[Array], NDArray[np.int64]]


def tallied(points: Array, grid: Grid) -> Tally:
    """Count the points in each cell, in memory that grows with the points and not the cells.

    A grid may have more than 2⁶⁴ cells, so a large one knows them by a hash: two share one with a
    chance of about 10⁻¹⁹. Rows outside the grid count as in the nearest cell.
    """
    from planted_statistics.densities.kernels.hashing import locate, tally

    cells = math.prod(grid.bins.tolist())
    bits = int(min(cells, 2 * len(points))).bit_length()
    if cells < 2**bits:  # Each cell has a slot of its own.
        strides = np.cumprod(grid.bins) / grid.bins
        multipliers = strides.round().astype(np.uint64) << np.uint64(64 - bits)
    else:
        multipliers = _odd_numbers(len(grid.bins))
    axes = np.array([grid.low, grid.bins / (grid.high - grid.low), grid.bins - 1])
    table = axes, multipliers, np.uint64(64 - bits), np.zeros(2**bits, np.uint64)
    return Tally(tally(points, *table), lambda rows: locate(rows, *table))


@cache
def _odd_numbers(count: int) -> NDArray[np.uint64]:
    return np.random.SeedSequence(0).generate_state(count, np.uint64) | np.uint64(1)
