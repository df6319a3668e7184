"""From the arrays that users have to the integers that estimators work on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from planted_information.rate.task import Signal
from planted_stimuli.sounds import narrowest


def as_signal(data: ArrayLike) -> Signal:
    """`data` as (samples,) native integers. Floats on an even grid become steps of that grid."""
    x = np.asarray(data)
    if x.ndim != 1 or not x.size:
        raise ValueError(f"a signal is a 1-D array with at least one sample, not shape {x.shape}")
    if len(x) >= 2**31:  # the compiled loops number the samples in 32 bits
        raise ValueError(f"a signal has fewer than 2³¹ samples, not {len(x):,}")
    if x.dtype.kind == "b":
        return x.astype(np.uint8)
    if x.dtype.kind in "iu":
        return np.ascontiguousarray(x, x.dtype.newbyteorder("="))
    if x.dtype.kind != "f":
        raise ValueError(f"a signal holds real numbers, not {x.dtype}")
    if not np.isfinite(x).all():
        raise ValueError("the signal holds NaN or infinite values")
    return narrowest(_grid_steps(x.astype(np.float64)))


def _grid_steps(x: NDArray[np.float64]) -> NDArray[np.float64]:
    for scale in (1, 2**15, 2**23):  # whole numbers, or sound that was read as floats
        steps = x * scale
        if 0.5 < np.abs(steps).max() < 2**53 and (steps == np.rint(steps)).all():
            return steps
    levels, index = np.unique(x, return_inverse=True)
    if len(levels) == 1:
        return np.zeros_like(x)
    gaps = np.diff(levels)
    steps = np.r_[0, np.rint(gaps / gaps.min()).cumsum()]
    step = (levels[-1] - levels[0]) / steps[-1]
    if steps[-1] > 2**24 or np.abs(levels - levels[0] - step * steps).max() > 0.02 * step:
        raise ValueError(
            "the signal's values lie on no even grid, and a continuous signal has no finite "
            "entropy: choose a precision, and pass np.rint(signal / precision)"
        )
    return np.asarray(steps[index])


def above_least(x: Signal) -> NDArray[np.uint64]:
    """`x − min(x)`, without overflow for any integer type."""
    wrapped = x.astype(np.uint64)
    return np.asarray(wrapped - wrapped[x.argmin()])
