"""Tables of samples, and the parameter types that the four tasks share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Le
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

import planted
from planted_stimuli.arrays import read_array

Array = NDArray[np.float64]

Count = Annotated[int, Ge(1)]
Size = Annotated[int, Ge(2)]
Positive = Annotated[float, Gt(0)]
NonNegative = Annotated[float, Ge(0)]
AtLeastOne = Annotated[float, Ge(1)]
Fraction = Annotated[float, Gt(0), Le(1)]

EPSILON = float(np.finfo(float).eps)
_RANGE = 1e70  # Within it, sums of fourth powers neither overflow nor vanish.


def as_table(values: ArrayLike, name: str = "the samples") -> Array:
    """`values` as finite floats, (samples, columns). A 1-D array is one column."""
    return _measured(values, name)[0]


def _measured(values: ArrayLike, name: str) -> tuple[Array, float]:
    """`as_table`, and the size of its largest value."""
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError(f"{name} must be real")
    table = array.astype(float, copy=False)
    if table.ndim not in (1, 2) or table.size == 0:
        raise ValueError(f"{name} must have the shape (samples, columns), not {table.shape}")
    largest = max(table.max(), -table.min())
    if not largest < np.inf:
        raise ValueError(f"{name} hold NaN or infinite values")
    return table.reshape(len(table), -1), largest


def as_samples(values: ArrayLike, name: str = "the samples") -> Array:
    """`as_table`, for values that are to be fitted: floats must hold their spread and powers."""
    array = np.asarray(values)
    table, largest = _measured(array, name)
    # Only a column that starts near zero can be faint.
    sizes = [np.abs(table[:, j]).max() for j in np.flatnonzero(np.abs(table[0]) < 1 / _RANGE)]
    if largest > _RANGE or any(0 < size < 1 / _RANGE for size in sizes):
        raise ValueError(f"{name} must be from 1e-70 to 1e70 in size: change their units")
    if array.dtype.kind in "iu" and largest > 2**50:
        columns = array.reshape(table.shape)
        coarse = np.ptp(table, axis=0) < 1e4 * EPSILON * np.abs(table[0])
        if (coarse & (columns != columns[0]).any(axis=0)).any():
            raise ValueError(f"{name} are too large for floats to tell apart: subtract an offset")
    return table


def as_column(values: ArrayLike, rows: int, name: str) -> Array:
    """`values` as finite floats, one for each of `rows` samples."""
    table = as_table(values, name)
    if table.shape != (rows, 1):
        raise ValueError(f"{name} must have the shape ({rows},), not {np.shape(values)}")
    return table[:, 0]


def require_samples(table: Array, least: int) -> None:
    """Skip a method that needs `least` samples, if there are fewer."""
    if len(table) < least:
        raise planted.NotApplicable(f"it needs {least} samples, and there are {len(table)}")


def read_table(path: Path, key: str | None) -> Array:
    """The samples in a .npy, .npz or .mat file."""
    return as_samples(read_array(path, key), f"{path}: the samples")


def centred(table: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """A copy of `table` with zero mean in each column, and the means."""
    # Taking off the first row first leaves a constant column exactly zero, at any offset.
    deviations = table - table[0]
    if weights is None:
        shift = np.einsum("i...->...", deviations) / len(table)  # Faster than sum on few columns.
    else:
        shift = weights @ deviations / weights.sum()
    deviations -= shift
    return deviations, table[0] + shift


@dataclass(frozen=True)
class Units:
    """Each column's mean and standard deviation. A constant column has an infinite `scale`."""

    centre: Array
    scale: Array

    def __call__(self, table: ArrayLike) -> Array:
        """Fresh rows in these units."""
        return (as_rows(table, len(self.centre)) - self.centre) / self.scale


def as_rows(values: ArrayLike, columns: int) -> Array:
    """Fresh rows for something that was fitted to `columns` columns."""
    table = as_table(values, "the rows")
    if table.shape[1] != columns:
        raise ValueError(f"the rows must have the shape (count, {columns}), not {np.shape(values)}")
    return table


def standardised(table: Array, weights: Array | None = None) -> tuple[Array, Units]:
    """A copy of `table` with zero mean and unit variance, or all zero, in each column."""
    scores, centre = centred(table, weights)
    scale = np.sqrt(np.einsum("ij,ij->j", scores, scores) / len(table))
    scale[scale <= 4 * EPSILON * np.abs(centre)] = np.inf  # It varies by rounding alone.
    scores /= scale
    return scores, Units(centre, scale)


def reach_on_line(x: Array, places: Array, k: int) -> Array:
    """The distance from each of the `places` to the kth nearest of the sorted `x`."""
    # A window of k moves right as long as that brings its middle nearer to the place.
    first = np.searchsorted((x[:-k] + x[k:]) / 2, places)
    return np.asarray(np.maximum(places - x[first], x[first + k - 1] - places))


def covariance_root(rng: Generator, size: int, condition: float) -> Array:
    """A random C for which CᵀC has a mean eigenvalue of 1 and this condition number."""
    variances = np.geomspace(1, 1 / condition, size)
    axes = np.linalg.qr(rng.standard_normal((size, size))).Q
    root: Array = np.sqrt(variances / variances.mean())[:, None] * axes.T
    return root
