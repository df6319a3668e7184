"""Whitening: the first step of every ICA, and the compression behind the fast NMF."""

from dataclasses import dataclass

import numpy as np
import scipy

from planted_basis.task import Array
from planted_basis.vectors import peak, upright

OVERSAMPLING = 10
MAX_POWER_ITERATIONS = 8


@dataclass(frozen=True)
class Whitened:
    """Samples ≈ mean + scoresᵀ · loadings, along their leading principal axes.

    `scores` (axes, samples) are float32, uncorrelated and of unit variance; `loadings` are
    (axes, features). There are fewer axes than `rank` if the samples span fewer.
    """

    scores: Array
    loadings: Array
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
    # Taking a sample off first leaves a constant feature exactly zero.
    centred = samples - samples[0]
    scale = peak(centred)
    centred /= scale
    if samples.shape[1] <= 4 * (rank + OVERSAMPLING):
        scores, loadings = _principal_axes(centred, rank)
    else:
        scores, loadings = _sketched_axes(centred.astype(np.float32, copy=False), rank, rng)
        if len(scores) < rank and samples.dtype == np.float64:  # a weak axis, lost to rounding?
            scores, loadings = _sketched_axes(centred, rank, rng)
    return Whitened(scores, scale * loadings, rank)


def _sketched_axes(samples: Array, rank: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Scores and loadings by randomised subspace iteration (Halko, Martinsson and Tropp, 2011).

    Each iteration shrinks the error by the power of the weakest axis kept over that of the
    weakest one wanted, so low-rank samples need none and noisy ones several.
    """
    samples -= np.ones(len(samples), samples.dtype) @ samples / len(samples)
    rounding = 100 * float(np.finfo(samples.dtype).eps)
    sketch = rng.random((len(samples), rank + OVERSAMPLING), dtype=np.float32) - 0.5
    error = 1.0
    for iteration in range(MAX_POWER_ITERATIONS + 1):
        span = scipy.linalg.qr((sketch.T @ samples).T, mode="economic", check_finite=False)[0]
        sketch = samples @ span
        power = np.linalg.eigvalsh(sketch.T.astype(np.float64) @ sketch)[::-1]
        if power[-1] < max(rounding**2, 1e-14) * power[0]:
            break
        error *= power[-1] / power[rank - 1]
        if error < (1e-2 if iteration else 1e-4):
            break
    scores, loadings = _principal_axes(sketch, rank)
    spreads = np.linalg.norm(loadings, axis=1)
    real = spreads > rounding * spreads.max(initial=0)
    return scores[real], loadings[real] @ span.T


def _principal_axes(samples: Array, rank: int) -> tuple[Array, Array]:
    """Scores and loadings, by way of the correlations, which no feature's unit can swamp."""
    centred = samples - samples.mean(axis=0, dtype=np.float64)
    covariance = centred.T @ centred / len(centred)
    spread = np.sqrt(covariance.diagonal())
    spread = np.where(spread > 0, spread, 1)
    values, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
    real = values > 1e-14 * len(values) * values[-1]
    roots, axes = np.sqrt(values[real, None]), axes.T[real]
    filters, loadings = axes / roots / spread, axes * roots * spread
    leading = np.linalg.svd(loadings, full_matrices=False).U.T[:rank]
    return (leading @ filters @ centred.T).astype(np.float32), leading @ loadings
