"""The kernel estimator."""

import itertools
import math
from functools import partial
from typing import Annotated

import numpy as np
import scipy
from annotated_types import Gt

import planted
from planted_information.columns import Array, independent, standardised
from planted_information.covariance import cholesky
from planted_information.mutual.task import (
    Variables,
    entropy_by_margins,
    estimate,
    mutual_information,
)
from planted_information.mutual.ties import dequantised, normal_scores, shuffled_ties

_REACH = 5  # Bandwidths beyond which the kernel is negligible.
_NODES = 3  # Grid nodes to a bandwidth.
_MOST_NODES = 2e7
_MOST_DIRECT = 100_000  # Samples, where every pair of them must be visited.


@mutual_information.method(requires=["scipy.ndimage"])
def kernel(
    data: Variables, rng: np.random.Generator, *, smoothing: Annotated[float, Gt(0)] = 1.0
) -> float:
    """Entropies H = −mean ln p̂(xᵢ) of Gaussian kernel densities, on normal scores.

    The kernel has the shape of the covariance (Moon, Rajagopalan and Lall 1995), and
    `smoothing` times Scott's bandwidth. A sample's own kernel counts 2^(−d/2) / 2 times, which
    cancels the first-order bias of the logarithm. Up to three columns the time is linear in the
    samples; beyond, it is quadratic, and more than 100,000 are refused.
    """

    def information(parts: list[Array]) -> float:
        parts = [independent(normal_scores(shuffled_ties(part, rng))) for part in parts]
        joint = np.hstack(parts)
        n, d = joint.shape
        # One bandwidth for all terms, so that their smoothing biases partly cancel.
        bandwidth = smoothing * n ** (-1 / (d + 4))
        if n * (1 + 2 / bandwidth**2) ** (-d / 2) < 0.5:  # The mean kernel sum of Gaussian data.
            raise planted.NotApplicable(
                f"{n} samples in {d} dimensions are too far apart for their kernels to overlap"
            )
        whole = _entropy(joint, bandwidth)
        return sum(_entropy(part, bandwidth) for part in parts) - whole

    def marginal(x: Array) -> float:
        z, deviation = standardised(dequantised(x, rng))
        spread = min(1.0, float(np.ptp(np.quantile(z, [0.25, 0.75]))) / 1.349)  # Heavy tails.
        return _entropy(z, smoothing * spread * len(z) ** -0.2) + math.log(deviation[0])

    entropy = partial(entropy_by_margins, marginal=marginal, information=information)
    return estimate(data, information, entropy)


def _entropy(x: Array, bandwidth: float) -> float:
    """Of centred columns."""
    n, d = x.shape
    shape = bandwidth * cholesky(x.T @ x / n)
    others = _kernel_sums(scipy.linalg.solve_triangular(shape, x.T, lower=True).T) - 1
    own = 2 ** (-d / 2) / 2
    volume = d / 2 * math.log(2 * math.pi) + np.log(np.diag(shape)).sum()
    return float(volume - np.log((np.maximum(others, 0) + own) / (n - 1 + own)).mean())


def _kernel_sums(z: Array) -> Array:
    """Σⱼ exp(−½ |zᵢ − zⱼ|²) for each i, on a grid where that is the lesser work."""
    n, d = z.shape
    if d <= 3:
        position = _NODES * np.array([_gaps_closed(column) for column in z.T])
        if np.prod(position.max(axis=1) + 2) < min(_MOST_NODES, n * n / 40):
            return _on_grid(position)
    if n > _MOST_DIRECT:
        raise planted.NotApplicable(
            f"kernels in {d} dimensions visit every pair of samples, of which they take at most "
            f"{_MOST_DIRECT:,}"
        )
    # −½ |a − b|² = a·b − ½ |a|² − ½ |b|², as one product.
    half, one = -0.5 * (z * z).sum(axis=1), np.ones(n)
    left, right = np.column_stack([z, half, one]), np.column_stack([z, one, half])
    sums, rows = np.zeros(n), max(8, 2**17 // n)
    for start in range(0, n, rows):
        # The floor spares the slow arithmetic of subnormal numbers.
        terms = np.exp(np.maximum(left[start : start + rows] @ right[start:].T, -60, dtype="f4"))
        sums[start : start + rows] += terms.sum(axis=1)
        sums[start + rows :] += terms[:, rows:].sum(axis=0)
    return sums


def _gaps_closed(column: Array) -> Array:
    """The column from 0 up, with no gap wider than the kernel, so outliers cost no nodes."""
    order, closed = column.argsort(), np.zeros(len(column))
    closed[order[1:]] = np.minimum(np.diff(column[order]), _REACH).cumsum()
    return closed


def _on_grid(position: Array) -> Array:
    """Bin linearly, smooth and interpolate (Wand 1994). `position` is (d, n), in nodes."""
    corner = position.astype(np.intp)
    shape, shares = tuple(corner.max(axis=1) + 2), (1 - (position - corner), position - corner)
    nodes, weights = [], []
    for step in itertools.product((0, 1), repeat=len(position)):
        nodes.append(np.ravel_multi_index(tuple(corner + np.array(step)[:, None]), shape))
        weights.append(math.prod(shares[side][axis] for axis, side in enumerate(step)))
    grid = np.bincount(np.ravel(nodes), np.ravel(weights), math.prod(shape)).reshape(shape)
    # Binning and interpolating each add a variance of 1/6.
    width = math.sqrt(_NODES**2 - 1 / 3)
    smooth = scipy.ndimage.gaussian_filter(grid, width, mode="constant", truncate=_REACH)
    sums = (smooth.ravel()[np.array(nodes)] * weights).sum(axis=0)
    return np.asarray(sums * (2 * math.pi * _NODES**2) ** (len(position) / 2))
