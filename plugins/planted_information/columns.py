"""Arrays of real numbers, (samples, columns), whatever their type, scale and offset."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

# A column counts as determined by others if they leave less than this share of its variance.
DETERMINED = 1e-12


def as_columns(values: ArrayLike, name: str) -> Array:
    """A new float array, (samples, columns), from (samples,) or (samples, ...)."""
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
    return np.array(array, dtype=np.float64, order="F")


def varying(columns: Array) -> Array:
    """The columns that are not constant."""
    keep = (columns != columns[0]).any(axis=0)
    return columns if keep.all() else columns[:, keep]


def standardised(columns: Array) -> tuple[Array, Array]:
    """Varying columns at mean 0 and variance 1, and the deviation that each had."""
    # Scaling by a power of two is exact, and keeps the squares in range.
    scaled = np.array(columns, order="F")
    _, exponent = np.frexp(np.maximum(scaled.max(axis=0), -scaled.min(axis=0)))
    unit = np.ldexp(0.5, exponent)
    scaled /= unit
    scaled -= scaled.mean(axis=0)
    deviation = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled))
    scaled /= deviation
    return scaled, deviation * unit


def independent(columns: Array) -> Array:
    """Standardised columns, without those that are constant or linear in the others."""
    scaled, _ = standardised(varying(columns))
    if scaled.shape[1] < 2:
        return scaled
    _, pivots, rank, _ = scipy.linalg.lapack.dpstrf(scaled.T @ scaled / len(scaled), tol=DETERMINED)
    return scaled if rank == scaled.shape[1] else scaled[:, np.sort(pivots[:rank] - 1)]
