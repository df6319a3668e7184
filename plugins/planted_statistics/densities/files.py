"""Users' own points."""

from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Gt, Lt
from numpy.random import Generator

import planted
from planted_statistics.densities.simulators import longest_axis
from planted_statistics.densities.task import Problem, Source, density
from planted_statistics.samples import Array, Count, read_table
from planted_stimuli.arrays import block


@density.simulator
def recorded_points(
    rng: Generator,
    *,
    path: Path,
    key: str | None = None,
    blocks: Count = 10,
    held_out: Annotated[float, Gt(0), Lt(1)] = 0.25,
) -> Problem:
    """Your own points, from a .npy, .npz or .mat file. A random share of each block is held out.

    Rounded values are spread evenly over their step, or a spike on each would win without bound.
    """
    table = read_table(path, key)
    points = rng.permutation(block(table, blocks))
    points += _steps(table) * rng.uniform(-0.5, 0.5, points.shape)
    cut = round(len(points) * (1 - held_out))
    if min(cut, len(points) - cut) < 2:
        raise ValueError(f"{path}: blocks of {len(points)} rows are too short to hold any out")
    view = longest_axis(points.mean(axis=0), np.atleast_2d(np.cov(points.T)))
    return planted.Problem(points[:cut], Source(points[cut:], view), unit="a block of the rows")


def _steps(table: Array) -> Array:
    """The least gap between the values of each column that has ties, and otherwise zero."""
    gaps = np.diff(np.sort(table, axis=0), axis=0).T
    return np.array([gap[gap > 0].min() if gap.any() and not gap.all() else 0.0 for gap in gaps])
