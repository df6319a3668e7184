"""Errors of the curves, each relative to the true curve's size, and of the Fano factor."""

import numpy as np

from planted_spikes.arrays import Floats
from planted_spikes.trains.task import Description, point_process


@point_process.metric(better="lower")
def rate_error(estimate: Description, truth: Description) -> float | None:
    """Relative root mean square error of the rate."""
    return _relative(estimate.rate, truth.rate)


@point_process.metric(better="lower")
def autocorrelogram_error(estimate: Description, truth: Description) -> float | None:
    """Relative root mean square error of the autocorrelogram."""
    return _relative(estimate.autocorrelogram, truth.autocorrelogram)


@point_process.metric(better="lower")
def interval_error(estimate: Description, truth: Description) -> float | None:
    """Relative root mean square error of the interval density."""
    return _relative(estimate.intervals, truth.intervals)


@point_process.metric(better="lower")
def fano_error(estimate: Description, truth: Description) -> float | None:
    """Distance from the true Fano factor."""
    return None if estimate.fano is None or truth.fano is None else abs(estimate.fano - truth.fano)


@point_process.metric(better=None)
def fano(estimate: Description, truth: Description) -> float | None:
    """The estimated Fano factor itself."""
    return estimate.fano


def _relative(ours: Floats | None, theirs: Floats | None) -> float | None:
    if ours is None or theirs is None or not theirs.any():
        return None
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))
