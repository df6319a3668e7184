"""What an experiment yields: stimuli, and the spikes that each evoked."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Filters: TypeAlias = NDArray[np.float64]  # (dimensions, features), the most important first


@dataclass(frozen=True)
class Repeats:
    """Stimuli, (frames, features), shown several times, and their counts, (repeats, frames)."""

    stimuli: Array
    spikes: Array

    def __post_init__(self) -> None:
        stimuli, spikes = _rows(self.stimuli), np.asarray(self.spikes)
        if spikes.ndim != 2 or len(spikes) < 2 or spikes.shape[1] != len(stimuli):
            raise ValueError(
                f"spikes for {len(stimuli)} repeated stimuli must be (repeats, {len(stimuli)}) "
                f"with at least 2 repeats, not {spikes.shape}"
            )
        vars(self).update(stimuli=stimuli, spikes=_counts(spikes))


@dataclass(frozen=True)
class Recording:
    """Stimuli, (trials, features), and the spike count of each trial.

    `shape` is that of one stimulus, such as (height, width) or (lags, height, width).
    `dimensions` is how many filters to find; with `None` the method chooses.
    """

    stimuli: Array
    spikes: Array
    shape: tuple[int, ...]
    dimensions: int | None
    _: KW_ONLY
    repeats: Repeats | None = None

    def __post_init__(self) -> None:
        stimuli, spikes = _rows(self.stimuli), np.asarray(self.spikes)
        trials, features = stimuli.shape
        shape = tuple(int(length) for length in np.atleast_1d(self.shape))
        if spikes.shape not in [(trials,), (trials, 1), (1, trials)]:
            raise ValueError(
                f"the lengths disagree: {trials} stimuli need {trials} spike counts, "
                f"not an array of shape {spikes.shape}"
            )
        if math.prod(shape) != features or min(shape) < 1:
            raise ValueError(f"a stimulus has {features} features, so its shape is not {shape}")
        if self.dimensions is not None and not 1 <= self.dimensions <= features:
            raise ValueError(f"dimensions must be from 1 to {features}, not {self.dimensions}")
        if self.repeats and self.repeats.stimuli.shape[1] != features:
            raise ValueError(f"the repeated stimuli must have {features} features like the others")
        if all((row == stimuli[0]).all() for row in stimuli):
            raise ValueError("the stimulus never changes, so it shows no receptive field")
        vars(self).update(stimuli=stimuli, spikes=_counts(spikes.ravel()), shape=shape)


def lagged(movie: ArrayLike, lags: int) -> Array:
    """Each run of `lags` frames as one row, oldest frame first, without copying the movie.

    Row t ends at frame t + lags − 1, so the counts that go with the rows are `spikes[lags - 1:]`.
    """
    frames = np.ascontiguousarray(movie)
    if not 1 <= lags <= len(frames):
        raise ValueError(f"lags must be from 1 to the {len(frames)} frames, not {lags}")
    pixels = frames[0].size
    return np.lib.stride_tricks.sliding_window_view(frames.ravel(), lags * pixels)[::pixels]


def unit(filters: ArrayLike) -> Filters:
    """The filters as rows of unit length."""
    rows = np.atleast_2d(np.asarray(filters, dtype=np.float64))
    peaks = np.abs(rows).max(axis=1, keepdims=True)
    if not (np.isfinite(peaks) & (peaks > 0)).all():
        raise ValueError("a filter is zero or not finite, so it has no direction")
    rows = rows / peaks  # Squares of the raw values may overflow.
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _rows(values: ArrayLike) -> Array:
    stimuli = np.asarray(values)
    if stimuli.ndim < 2 or stimuli.size == 0 or stimuli.dtype.kind not in "biuf":
        raise ValueError(
            "stimuli must be real numbers with a row for each trial, "
            f"not {stimuli.dtype} of shape {stimuli.shape}"
        )
    # The extremes show any NaN or infinity without a mask the size of the stimuli.
    if not np.isfinite([stimuli.min(), stimuli.max()]).all():
        raise ValueError("the stimuli hold NaN or infinite values")
    return stimuli.reshape(len(stimuli), -1)


def _counts(spikes: Array) -> NDArray[np.int64]:
    if spikes.dtype.kind not in "biuf" or not np.isfinite(spikes).all():
        raise ValueError("the spike counts hold NaN, infinite or non-numeric values")
    counts = spikes.astype(np.int64)
    if (counts < 0).any() or (counts != spikes).any():
        raise ValueError("spikes must be whole, non-negative counts, not rates or spike times")
    if not counts.any():
        raise ValueError("the cell is silent: there are no spikes")
    if counts.min() == counts.max():
        raise ValueError("the spike count never changes, so it shows no receptive field")
    return counts
