"""The array and parameter types that all five tasks share, and their checks."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from annotated_types import Ge, Gt, Lt
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]

Positive: TypeAlias = Annotated[float, Gt(0)]
NonNegative: TypeAlias = Annotated[float, Ge(0)]
Fraction: TypeAlias = Annotated[float, Gt(0), Lt(1)]
Natural: TypeAlias = Annotated[int, Ge(1)]


def finite(values: ArrayLike, name: str) -> Floats:
    """`values` in double precision, refused if any is missing or infinite."""
    array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        raise ValueError(f"there are missing or infinite values in {name}")
    return array


def as_counts(values: ArrayLike, name: str) -> Integers:
    """`values` as spike counts, refused unless they are whole and not negative."""
    array = np.asarray(values)
    whole = array.dtype.kind in "biu" or not (finite(array, name) % 1).any()
    if not whole or array.min(initial=0) < 0 or array.max(initial=0) >= 2**31:
        raise ValueError(f"{name} must hold spike counts: whole numbers from 0 to 2³¹ - 1")
    return np.ascontiguousarray(array, dtype=np.int32)


def as_columns(array: NDArray[Any]) -> NDArray[Any]:
    """One row per sample: a vector becomes a column, and each image a row."""
    return array.reshape(len(array), int(np.prod(array.shape[1:])))


def centre_and_scale(samples: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and deviation. A constant's is infinite, so that it scales to zero."""
    varies = (samples != samples[0]).any(axis=0)
    return samples.mean(axis=0), np.where(varies, samples.std(axis=0), np.inf)


def bin_of(seconds: Floats, width: float) -> Integers:
    """Each time's bin. A time on an edge goes to the later bin, however it was rounded."""
    return np.floor(seconds / width + 1e-6).astype(np.intp)
