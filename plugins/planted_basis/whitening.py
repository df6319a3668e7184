"""Whitening: the first step of every ICA, and the compression behind the fast NMF."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from planted_basis.task import Array
from planted_basis.vectors import upright

OVERSAMPLING = 10
MAX_POWER_ITERATIONS = 8
BLOCK = 15_000  # entries at a time, which then stay in the cache


@dataclass(frozen=True)
class Whitened:
    """Samples ≈ mean + scoresᵀ · loadings, along their leading principal axes.

    `scores` (axes, samples) are float32, uncorrelated and of unit variance; `loadings` are
    (axes, features). There are fewer axes than `rank` if the samples span fewer.
    """

    scores: Array
    loadings: Array
    mean: Array
    spread: float  # the samples' root mean square distance from the mean, along all axes
    rank: int

    def mixing_vectors(self, unmixing: Array) -> Array:
        """The basis (rank, features) of the sources `unmixing @ scores`, as unit vectors.

        Directions along which the samples do not vary fill any places left.
        """
        vectors = np.linalg.solve(unmixing.T.astype(np.float64), self.loadings)
        if (found := len(vectors)) < self.rank:
            padded = np.pad(vectors, ((0, self.rank - found), (0, 0)))
            vectors = np.vstack([vectors, np.linalg.qr(padded.T).Q.T[found:]])
        return upright(vectors)


def whiten(samples: Array, rank: int, rng: np.random.Generator) -> Whitened:
    """Whiten `samples` (samples, features) along their `rank` leading principal axes."""
    scale = float(np.ptp(samples, axis=0).max()) or 1.0  # at which no power overflows
    narrow = samples.shape[1] <= 4 * (rank + OVERSAMPLING)
    for precision in [np.float64] if narrow else [np.float32, np.float64]:
        centred, mean = _centred(samples, scale, np.dtype(precision))
        scores, loadings = (
            _principal_axes(centred, rank) if narrow else _sketched_axes(centred, rank, rng)
        )
        if len(scores) == rank:  # or else a weak axis may have been lost to rounding
            break
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred).mean(dtype=np.float64))
    return Whitened(scores, scale * loadings, mean, scale * float(spread), rank)


def _centred(samples: Array, scale: float, precision: np.dtype[Any]) -> tuple[Array, Array]:
    """(samples − mean) / scale and the mean. Fresh memory is slow, so this is the only copy."""
    centred = np.empty(samples.shape, precision)
    height = 1 + BLOCK // samples.shape[1]
    for rows in (slice(top, top + height) for top in range(0, len(samples), height)):
        # Taking a sample off first leaves a constant feature exactly zero.
        np.divide(samples[rows] - samples[0], scale, out=centred[rows])
    shift = np.ones(len(samples), precision) @ centred / len(samples)
    centred -= shift
    return centred, samples[0] + scale * shift.astype(np.float64)


def _sketched_axes(samples: Array, rank: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Scores and loadings by randomised subspace iteration (Halko, Martinsson and Tropp, 2011).

    Each iteration shrinks the error by the power of the weakest axis kept over that of the
    weakest one wanted, so low-rank samples need none and noisy ones several.
    """
    rounding = 100 * float(np.finfo(samples.dtype).eps)
    sketch = rng.random((len(samples), rank + OVERSAMPLING), dtype=np.float32) - 0.5
    error = 1.0
    for iteration in range(MAX_POWER_ITERATIONS + 1):
        span = scipy.linalg.qr((sketch.T @ samples).T, mode="economic", check_finite=False)[0]
        sketch = samples @ span
        precise = sketch.astype(np.float64, copy=False)
        power = np.linalg.eigvalsh(precise.T @ precise)[::-1]
        if power[-1] < max(rounding**2, 1e-14) * power[0]:
            break
        error *= power[-1] / power[rank - 1]
        if error < (1e-2 if iteration else 1e-4):
            break
    scores, loadings = _principal_axes(precise, rank)
    spreads = np.linalg.norm(loadings, axis=1)
    real = spreads > rounding * spreads.max(initial=0)
    return scores[real], loadings[real] @ span.T


def _principal_axes(centred: Array, rank: int) -> tuple[Array, Array]:
    """Scores and loadings, by way of the correlations, which no feature's unit can swamp."""
    covariance = centred.T @ centred / len(centred)
    spread = np.sqrt(covariance.diagonal())
    spread = np.where(spread > 0, spread, 1)
    values, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
    real = values > 1e-14 * len(values) * values[-1]
    roots, axes = np.sqrt(values[real, None]), axes.T[real]
    filters, loadings = axes / roots / spread, axes * roots * spread
    leading = np.linalg.svd(loadings, full_matrices=False).U.T[:rank]
    return (leading @ filters @ centred.T).astype(np.float32), leading @ loadings
