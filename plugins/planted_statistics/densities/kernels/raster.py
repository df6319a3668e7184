"""Samples in a plane, gathered on a raster of nodes. A line is a raster of one row.

Places are (count, 2), in units of the nodes' spacing, from the first node.
"""

# mypy: allow-untyped-decorators

import numba
import numpy as np

from planted_statistics.samples import Array


@numba.njit("void(f8[:, :], f8[:, ::1])", cache=True)
def gather(places: Array, raster: Array) -> None:
    """Share each sample among the corners of its cell. Those off the raster are left out."""
    height, width = raster.shape
    for n in range(len(places)):
        u, v = places[n, 0], places[n, 1]
        if 0 <= u <= height - 1 and 0 <= v < width - 1:
            i, j = int(u), int(v)
            down, right = u - i, v - j
            raster[i, j] += (1 - down) * (1 - right)
            raster[i, j + 1] += (1 - down) * right
            if down:
                raster[i + 1, j] += down * (1 - right)
                raster[i + 1, j + 1] += down * right


@numba.njit("i8(f8, f8, f8[::1], f8[::1])", cache=True, fastmath=True)
def _bell(place: float, variance: float, squares: Array, bell: Array) -> int:
    """Put exp(−(k − place)²/2σ²) at the nearest nodes k into `bell`, and return the first k."""
    first = int(np.floor(place)) - (len(bell) - 1) // 2
    offset = place - first
    # It factors into exp(−offset²/2σ²), a power of `ratio`, and the known exp(−n²/2σ²).
    power, ratio = np.exp(-offset * offset / (2 * variance)), np.exp(offset / variance)
    for n in range(len(bell)):
        bell[n] = power * squares[n]
        power *= ratio
    return first


@numba.njit("f8[::1](f8[:, :], f8[:, ::1], f8, i8)", cache=True, fastmath=True)
def smooth(places: Array, raster: Array, variance: float, reach: int) -> Array:
    """Σ count·exp(−distance²/2σ²) over the nodes within `reach`, or 0 if it passes the edge."""
    height, width = raster.shape
    sums, squares = np.zeros(len(places)), np.empty(2 * reach)
    for k in range(2 * reach):
        squares[k] = np.exp(-k * k / (2 * variance))
    down, across = np.ones(2 * reach if height > 1 else 1), np.empty(2 * reach)
    columns = np.empty(2 * reach)
    for n in range(len(places)):
        u, v = places[n, 0], places[n, 1]
        if reach <= v < width - 1 - reach and (height == 1 or reach <= u < height - 1 - reach):
            top = _bell(u, variance, squares, down) if height > 1 else 0
            left = _bell(v, variance, squares, across)
            columns[:] = 0
            for i in range(len(down)):
                row, weight = raster[top + i, left:], down[i]
                for j in range(2 * reach):
                    columns[j] += weight * row[j]
            total = 0.0
            for j in range(2 * reach):
                total += columns[j] * across[j]
            sums[n] = total
    return sums
