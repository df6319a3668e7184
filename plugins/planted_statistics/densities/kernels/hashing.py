"""A table of the occupied cells of a grid, with open addressing.

A cell's key is Σ multiplier·number over the dimensions, plus one, and the key's top bits are its
first slot. The rows of `axes` are each dimension's low end, cells per unit and last cell.
"""

# mypy: allow-untyped-decorators

import numba
import numpy as np
from numpy.typing import NDArray

from planted_statistics.samples import Array

Keys = NDArray[np.uint64]

_ROWS = "Array(f8, 2, 'A', readonly=True)"
_RUN = 512  # Rows whose keys are worked out together, in vector registers.


@numba.njit(f"void({_ROWS}, f8[:, ::1], u8[::1], u8[::1])", cache=True)
def _name(rows: Array, axes: Array, multipliers: Keys, keys: Keys) -> None:
    keys[:] = 1
    for j in range(rows.shape[1]):
        low, scale, last, multiplier = axes[0, j], axes[1, j], axes[2, j], multipliers[j]
        for i in range(len(rows)):
            number = np.int64(min(max((rows[i, j] - low) * scale, 0.0), last))
            keys[i] += multiplier * np.uint64(number)


@numba.njit("u8(u8[::1], u8, u8)", cache=True, inline="always")
def _slot(table: Keys, key: np.uint64, shift: np.uint64) -> np.uint64:
    """Where the key is, or else the free slot in which it belongs."""
    slot = key >> shift
    while table[slot] != key and table[slot] != 0:
        slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
    return slot


@numba.njit(f"i8[::1]({_ROWS}, f8[:, ::1], u8[::1], u8, u8[::1])", cache=True)
def tally(
    rows: Array, axes: Array, multipliers: Keys, shift: np.uint64, table: Keys
) -> NDArray[np.int64]:
    """Enter the rows' cells into the empty `table`, and return the count in each slot."""
    counts, keys = np.zeros(len(table), np.int64), np.empty(_RUN, np.uint64)
    for start in range(0, len(rows), _RUN):
        _name(rows[start : start + _RUN], axes, multipliers, keys)
        for i in range(min(_RUN, len(rows) - start)):
            slot = _slot(table, keys[i], shift)
            table[slot] = keys[i]
            counts[slot] += 1
    return counts


@numba.njit(f"i8[::1]({_ROWS}, f8[:, ::1], u8[::1], u8, u8[::1])", cache=True)
def locate(
    rows: Array, axes: Array, multipliers: Keys, shift: np.uint64, table: Keys
) -> NDArray[np.int64]:
    """Each row's slot, which is a free one if its cell is not occupied."""
    slots, keys = np.empty(len(rows), np.int64), np.empty(len(rows), np.uint64)
    _name(rows, axes, multipliers, keys)
    for i in range(len(rows)):
        slots[i] = _slot(table, keys[i], shift)
    return slots
