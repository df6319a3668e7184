"""The three curves and the Fano factor, against the true ones."""

import numpy as np

import planted
from planted_spikes.trains.task import Description, Trains, point_process

_MOST_POINTS = 2000


@point_process.picture
def curves(
    estimate: Description, problem: planted.Problem[Trains, Description]
) -> list[planted.Curves | planted.Points]:
    """Each part that was estimated, over its first bins."""
    truth = problem.truth
    panels: list[planted.Curves | planted.Points] = []
    for title, ours, theirs, x_label in [
        ("Rate", estimate.rate, truth.rate, "time (s)"),
        ("Autocorrelogram", estimate.autocorrelogram, truth.autocorrelogram, "lag (s)"),
        ("Interval density", estimate.intervals, truth.intervals, "interval (s)"),
    ]:
        if ours is not None and theirs is not None:
            ours, theirs = ours[:_MOST_POINTS], theirs[:_MOST_POINTS]
            centres = problem.data.width * (np.arange(len(ours)) + 0.5)
            panels.append(planted.Curves(title, centres, ours, theirs, x_label, "per second"))
    if estimate.fano is not None and truth.fano is not None:
        panels.append(planted.Points("Fano factor", estimate.fano, truth.fano))
    return panels
