"""Summaries of a table's columns, which NumPy reduces slowly when they are few."""

# mypy: allow-untyped-decorators

import numba
import numpy as np

from planted_statistics.samples import Array


@numba.njit("f8[:, ::1](Array(f8, 2, 'A', readonly=True))", cache=True, fastmath=True)
def extent(table: Array) -> Array:
    """The least value, the greatest and the standard deviation of each column, (3, columns)."""
    samples, columns = table.shape
    result = np.empty((3, columns))
    for j in range(columns):
        low = high = first = table[0, j]
        total = squares = 0.0
        for i in range(samples):
            value = table[i, j]
            low, high = min(low, value), max(high, value)
            total, squares = total + (value - first), squares + (value - first) ** 2
        variance = squares / samples - (total / samples) ** 2
        result[0, j], result[1, j], result[2, j] = low, high, np.sqrt(variance)
    return result
