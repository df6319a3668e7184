"""Arrays of real numbers, (samples, columns), whatever their type, scale and offset."""

import math
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

# A column counts as determined by others if they leave less than this share of its variance.
DETERMINED = 1e-12


def as_columns(values: ArrayLike, name: str) -> Array:
    """Floats, (samples, columns), from (samples,) or (samples, ...). It may be a view."""
    array: NDArray[Any] = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim == 0 or array.size == 0 or len(array) < 2:
        raise ValueError(f"{name} needs at least two samples as rows, but has shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinite values")
    array = array.reshape(len(array), -1)
    if array.dtype.kind in "iu":
        # Floats cannot tell large integers apart, such as times in nanoseconds.
        array = array.astype(np.uint64) - array.min(axis=0).astype(np.uint64)
    return np.asarray(array, dtype=np.float64, order="F")


def varying(columns: Array) -> Array:
    """The columns that are not constant."""
    if (columns[0] != columns[-1]).all():
        return columns
    keep = (columns != columns[0]).any(axis=0)
    return columns if keep.all() else columns[:, keep]


def centred(*parts: Array) -> tuple[Array, Array]:
    """A new array of all columns at mean 0, each in a unit that keeps its squares in range."""
    rows = np.ascontiguousarray(np.concatenate([part.T for part in parts]))
    _, exponent = np.frexp(np.maximum(rows.max(axis=1), -rows.min(axis=1)))
    unit = np.ldexp(0.5, np.maximum(exponent, -1000))  # Scaling by a power of two is exact.
    rows *= 1 / unit[:, None]
    rows -= rows.sum(axis=1, keepdims=True) / rows.shape[1]
    return rows.T, unit


def standardised(columns: Array) -> tuple[Array, Array]:
    """Varying columns at mean 0 and variance 1, and the deviation that each had."""
    scaled, unit = centred(columns)
    deviation = np.sqrt(np.vecdot(scaled.T, scaled.T) / len(scaled))
    scaled *= 1 / deviation
    return scaled, deviation * unit


def independent(columns: Array) -> Array:
    """Standardised columns, without those that are constant or linear in the others."""
    scaled, _ = standardised(varying(columns))
    if scaled.shape[1] < 2:
        return scaled
    kept, _ = pivoted(scaled.T @ scaled / len(scaled))
    return scaled if len(kept) == scaled.shape[1] else scaled[:, np.sort(kept)]


def pivoted(correlation: Array) -> tuple[NDArray[np.intp], float]:
    """Columns that determine all the others, and ln det of their correlation matrix."""
    factor, pivots, rank, _ = scipy.linalg.lapack.dpstrf(correlation, tol=DETERMINED)
    return pivots[:rank] - 1, 2 * sum(map(math.log, factor.diagonal()[:rank].tolist()))
