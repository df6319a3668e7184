"""Planted densities. `condition` is the condition number of a covariance."""

from pathlib import Path
from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge, Gt, Le, Lt
from numpy.random import Generator

import planted
from planted_statistics.densities.laws import Box, Law, Mixture, Student
from planted_statistics.densities.task import Problem, Source, density
from planted_statistics.samples import (
    Array,
    AtLeastOne,
    Count,
    NonNegative,
    Size,
    covariance_root,
    read_table,
)
from planted_stimuli.arrays import block

Condition = Annotated[float, Ge(1), Le(1e8)]

FRESH = 4096
_SCIPY = ["scipy.stats", "scipy.special"]


@density.simulator(requires=_SCIPY)
def gaussian(
    rng: Generator, *, samples: Size = 100, dimensions: Count = 2, condition: Condition = 10.0
) -> Problem:
    """One Gaussian, with a random mean and random axes."""
    mean, root = rng.standard_normal(dimensions), covariance_root(rng, dimensions, condition)
    return _problem(rng, Mixture(np.ones(1), mean[None], root[None]), samples)


@density.simulator(requires=_SCIPY)
def mixture(
    rng: Generator,
    *,
    samples: Size = 100,
    dimensions: Count = 1,
    components: Count = 3,
    separation: NonNegative = 6.0,
    condition: Condition = 4.0,
) -> Problem:
    """Gaussians of unequal weight and size, strung along a random line `separation` apart."""
    direction = rng.standard_normal(dimensions)
    means = np.outer(separation * np.arange(components), direction / np.linalg.norm(direction))
    sizes = rng.uniform(0.5, 1.5, components)
    roots = np.array([size * covariance_root(rng, dimensions, condition) for size in sizes])
    return _problem(rng, Mixture(rng.dirichlet(np.full(components, 10.0)), means, roots), samples)


@density.simulator(requires=_SCIPY)
def heavy_tailed(
    rng: Generator,
    *,
    samples: Size = 100,
    dimensions: Count = 1,
    df: Annotated[float, Ge(2.5)] = 3.0,
    condition: Condition = 4.0,
) -> Problem:
    """Student's t. `df` is at least 2.5: towards 2, a Gaussian's divergence grows without bound."""
    mean, root = rng.standard_normal(dimensions), covariance_root(rng, dimensions, condition)
    # At this tilt, the squared distances in a Gaussian's divergence stay bounded once weighted.
    return _problem(rng, Student(mean, root, df), samples, tilt=df / (df - 2))


@density.simulator(requires=_SCIPY)
def bounded(
    rng: Generator,
    *,
    samples: Size = 100,
    dimensions: Count = 1,
    a: AtLeastOne = 1.0,
    b: AtLeastOne = 1.0,
) -> Problem:
    """Independent Beta(a, b) coordinates in a random box: by default, uniform."""
    law = Box(rng.standard_normal(dimensions), rng.uniform(1, 3, dimensions), a, b)
    return _problem(rng, law, samples)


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
    view = _view(points.mean(axis=0), np.atleast_2d(np.cov(points.T)))
    return planted.Problem(points[:cut], Source(points[cut:], view), unit="a block of the rows")


def _problem(rng: Generator, law: Law, samples: int, tilt: float = 1.0) -> Problem:
    mean, covariance = law.moments()
    # Scrambled Sobol points are unbiased too, and integrate far better than independent ones.
    # Half a cell keeps them off zero, where a quantile is infinite.
    uniforms = scipy.stats.qmc.Sobol(len(mean) + 1, rng=rng).random(FRESH) + 2.0**-31
    # Importance sampling: u = v^tilt reaches Student's far tail, with the weight du/dv.
    weights = tilt * uniforms[:, 0] ** (tilt - 1)
    uniforms[:, 0] **= tilt
    points = law.draw(uniforms)
    source = Source(points, _view(mean, covariance), law, law.log_pdf(points), weights)
    return planted.Problem(law.draw(rng.random((samples, len(mean) + 1))), source)


def _steps(table: Array) -> Array:
    """The least gap between the values of each column that has ties, and otherwise zero."""
    gaps = np.diff(np.sort(table, axis=0), axis=0).T
    return np.array([gap[gap > 0].min() if gap.any() and not gap.all() else 0.0 for gap in gaps])


def _view(mean: Array, covariance: Array) -> Array:
    """Three standard deviations each way along the longest axis."""
    variances, axes = np.linalg.eigh(covariance)
    longest = np.copysign(np.sqrt(variances[-1]), axes[:, -1].sum()) * axes[:, -1]
    return np.asarray(mean + np.outer(np.linspace(-3, 3, 200), longest))
