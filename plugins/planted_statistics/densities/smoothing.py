"""The kernel density estimate."""

from typing import Literal

import numpy as np
import scipy
from numpy.random import Generator

import planted
from planted_statistics.densities.counting import cell_keys
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import whitened
from planted_statistics.samples import Array, Positive

_NODES_PER_WIDTH = 4
_CHUNK = 2**17  # Pairs at a time: they fit the processor's cache.


@density.method(requires=["scipy.optimize", "scipy.spatial"])
def kernel(
    data: Array, rng: Generator, *, bandwidth: Literal["cv", "scott"] | Positive = "cv"
) -> Density:
    """A Gaussian kernel on each sample, with the width that best predicts left-out samples.

    q(z) = Σ φ((z − zᵢ)/h)/(n·hᵈ), after whitening. `bandwidth` may also be Scott's rule,
    h = n^(−1/(d + 4)), or h itself. Over 2,000 samples in one or two dimensions are first
    gathered on a grid of h/4, so that a query's cost hardly grows with their number.
    """
    points, frame = whitened(data)
    samples, dimensions = points.shape
    if isinstance(bandwidth, str):
        scott = samples ** (-1 / (dimensions + 4))
        bandwidth = scott * (_likeliest_factor(points, rng) if bandwidth == "cv" else 1.0)
    planted.note(chosen_bandwidth=bandwidth)

    variance, weights = bandwidth**2, np.full(samples, 1 / samples)
    if samples > 2000 and dimensions <= 2:
        spacing = bandwidth / _NODES_PER_WIDTH
        points, weights = _gathered(points, spacing)
        variance -= spacing**2 / 6  # The gathering has smoothed that much already.
    return Density(frame.carry(lambda rows: _log_sum(rows, points, weights, variance)))


def _log_sum(rows: Array, centres: Array, weights: Array, variance: float) -> Array:
    """ln Σⱼ wⱼ·N(z; cⱼ, variance·I) for each row z."""
    # −‖z − c‖²/2 = zᵀc − ‖c‖²/2 − ‖z‖²/2, so one product gives every exponent that varies with c.
    right = np.vstack([centres.T, -np.einsum("ij,ij->i", centres, centres) / 2]) / variance
    left = np.column_stack([rows, np.ones(len(rows))])
    logs, step = np.empty(len(rows)), max(_CHUNK // len(centres), 4)
    shares = weights.astype(np.float32)
    for start in range(0, len(rows), step):
        exponents = left[start : start + step] @ right
        peaks = exponents.max(axis=1)
        exponents -= peaks[:, None]
        # Below the peak, single precision loses only parts in a million. Underflow is slow.
        below = np.maximum(exponents, -50, out=exponents).astype(np.float32)
        logs[start : start + step] = peaks + np.log(np.exp(below, out=below) @ shares, dtype=float)
    constant = rows.shape[1] * np.log(2 * np.pi * variance)
    return np.asarray(logs - (np.einsum("ij,ij->i", rows, rows) / variance + constant) / 2)


def _gathered(points: Array, spacing: float) -> tuple[Array, Array]:
    """The occupied nodes of a grid and their weights: each point is shared among its corners."""
    origin = points.min(axis=0)
    nodes, weights = (points - origin) / spacing, np.full(len(points), 1 / len(points))
    for axis, unit in enumerate(np.eye(points.shape[1])):
        beyond, nodes[:, axis] = np.modf(nodes[:, axis])
        nodes = np.vstack([nodes, nodes + unit])
        weights = np.r_[weights * (1 - beyond), weights * beyond]
    nodes, weights = nodes[weights > 0], weights[weights > 0]
    keys, labels = np.unique(cell_keys(nodes), return_inverse=True)
    occupied = np.empty((len(keys), points.shape[1]))
    occupied[labels] = nodes
    return origin + spacing * occupied, np.asarray(np.bincount(labels, weights), dtype=float)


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
