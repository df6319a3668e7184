"""Scaling and pairing of vectors, whose length, sign and order carry no meaning."""

import numpy as np
import scipy
from numpy.typing import NDArray

from planted_basis.task import Array


def peak(values: Array) -> float:
    """The largest magnitude, or 1 if all are zero: the unit in which no power overflows."""
    return float(max(values.max(), -values.min())) or 1.0


def mostly_positive(values: Array) -> bool:
    """Whether negative values, such as noise leaves, hold at most a quarter of the power."""
    return bool(np.square(values.clip(max=0)).sum() <= np.square(values).sum() / 4)


def unit_rows(vectors: Array) -> Array:
    """Rows of unit length in float64; a zero row stays zero."""
    rows = np.asarray(vectors, dtype=np.float64)
    peaks = np.abs(rows).max(axis=1, keepdims=True)
    rows = rows / np.where(peaks > 0, peaks, 1)
    unit: Array = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
    return unit


def upright(vectors: Array) -> Array:
    """Unit rows, each with the sign under which its large entries are positive."""
    rows = unit_rows(vectors)
    return rows * np.where((rows * np.abs(rows)).sum(axis=1, keepdims=True) < 0, -1, 1)


def pairs(estimate: Array, planted: Array) -> tuple[NDArray[np.intp], NDArray[np.intp], Array]:
    """Planted rows, their estimated partners and the cosines, for the greatest total |cosine|."""
    cosines = unit_rows(planted) @ unit_rows(estimate).T
    rows, partners = scipy.optimize.linear_sum_assignment(np.abs(cosines), maximize=True)
    return rows, partners, cosines[rows, partners].clip(-1, 1)
