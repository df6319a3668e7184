"""The kernel density estimate."""

from typing import Literal

import numpy as np
import scipy
from numpy.random import Generator

import planted
from planted_statistics.densities.sums import KERNELS, direct_sum, gathered_sum
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import whitened
from planted_statistics.samples import Array, Positive

_FEW = 200


@density.method(requires=["scipy.optimize", "scipy.spatial", *KERNELS])
def kernel(
    data: Array, rng: Generator, *, bandwidth: Literal["cv", "scott"] | Positive = "cv"
) -> Density:
    """A Gaussian kernel on each sample, with the width that best predicts left-out samples.

    q(z) = Σ φ((z − zᵢ)/h)/(n·hᵈ), after whitening. `bandwidth` may also be Scott's rule,
    h = n^(−1/(d + 4)), or h itself. Over 200 samples in one or two dimensions are first
    gathered on a grid of h/4, so that a query's cost hardly grows with their number.
    """
    points, frame = whitened(data)
    samples, dimensions = points.shape
    if isinstance(bandwidth, str):
        scott = samples ** (-1 / (dimensions + 4))
        bandwidth = scott * (_likeliest_factor(points, rng) if bandwidth == "cv" else 1.0)
    planted.note(chosen_bandwidth=bandwidth)

    summed = gathered_sum if samples > _FEW and dimensions <= 2 else direct_sum
    return Density(frame.carry(summed(points, bandwidth)))


def _likeliest_factor(points: Array, rng: Generator) -> float:
    """The multiple of Scott's width that best predicts up to 500 left-out samples, of 2,000.

    A sample's copies are left out with it, or rounded data would drive the width to zero.
    """
    points = points[rng.permutation(len(points))[:2000]]
    samples, dimensions = points.shape
    squares = scipy.spatial.distance.cdist(points[:500], points, "sqeuclidean")
    squares /= 2 * samples ** (-2 / (dimensions + 4))
    squares[squares < 1e-18] = np.inf
    nearest = squares.min(axis=1)
    if np.isinf(nearest).any():  # The chosen samples are all the same.
        return 1.0
    beyond = (nearest[:, None] - squares).astype(np.float32)

    def cost(log_factor: float) -> float:
        sharpness = float(np.exp(-2 * log_factor))
        sums = np.exp(np.maximum(beyond * sharpness, -80)).sum(axis=1, dtype=float)
        return float(np.mean(nearest * sharpness - np.log(sums)) + dimensions * log_factor)

    search = scipy.optimize.minimize_scalar(
        cost, bounds=(np.log(1e-3), np.log(10)), method="bounded", options={"xatol": 0.03}
    )
    return float(np.exp(search.x))
