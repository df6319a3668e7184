"""Users' own tables."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

import planted
from planted_statistics.moments.task import Problem, cumulants
from planted_statistics.moments.tensors import of_law
from planted_statistics.samples import Count, read_table


@cumulants.simulator
def resampled(
    rng: Generator, *, path: Path, key: str | None = None, samples: Count = 100
) -> Problem:
    """Rows drawn with replacement from your own .npy, .npz or .mat file, which is the law."""
    table = read_table(path, key)
    if (constant := np.ptp(table, axis=0) == 0).any():
        raise ValueError(f"{path}: column {constant.argmax()} is constant, so errors have no scale")
    return planted.Problem(rng.choice(table, samples), of_law(table), unit="a fresh draw of rows")
