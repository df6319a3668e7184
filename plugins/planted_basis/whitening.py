"""Whitening: the first step of every ICA, and the compression behind the fast NMF."""

from dataclasses import dataclass

import numpy as np
import scipy

from planted_basis.task import Array
from planted_basis.vectors import upright

OVERSAMPLING = 10
MAX_POWER_ITERATIONS = 8


@dataclass(frozen=True)
class Whitened:
    """Centred samples ∝ scoresᵀ · loadings, along the leading principal axes.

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
    centred /= max(centred.max(), -centred.min()) or 1.0
    if not is_wide(samples, rank):
        centred -= centred.mean(axis=0)
        return Whitened(*_principal_axes(centred, rank), rank)
    for dtype in (np.float32, np.float64):
        rounded = centred.astype(dtype)
        rounded -= rounded.mean(axis=0)
        span = leading_span(rounded, rank, rng)
        scores, loadings = _principal_axes((rounded @ span).astype(np.float64), rank)
        spreads = np.linalg.norm(loadings, axis=1)
        real = spreads > 300 * np.finfo(dtype).eps * spreads.max(initial=0)
        if real.sum() == rank:  # else float32 may have lost a weak axis to rounding
            break
    return Whitened(scores[real], loadings[real] @ span.T, rank)


def is_wide(samples: Array, rank: int) -> bool:
    """Whether a random sketch is cheaper than the features' full covariance."""
    return bool(samples.shape[1] > 4 * (rank + OVERSAMPLING))


def leading_span(samples: Array, rank: int, rng: np.random.Generator) -> Array:
    """Orthonormal columns (features, rank + 10) that span the leading right singular vectors.

    Randomised subspace iteration (Halko, Martinsson and Tropp, 2011). It goes on while the
    weakest wanted axis is not far above the weakest one kept.
    """
    sketch = rng.standard_normal((len(samples), rank + OVERSAMPLING), dtype=np.float32)
    span = _orthonormal(samples.T @ sketch)
    error = 1.0
    for _ in range(MAX_POWER_ITERATIONS):
        sketch = samples @ span
        power = np.linalg.eigvalsh(sketch.T.astype(np.float64) @ sketch).clip(0)[::-1]
        error *= power[-1] / (power[rank - 1] + 1e-12 * power[0])
        if error < 1e-4 or power[-1] < 1e-13 * power[0]:
            break
        span = _orthonormal(samples.T @ sketch)
        if error < 0.1:
            break
    return span


def _orthonormal(columns: Array) -> Array:
    return scipy.linalg.qr(columns, mode="economic", check_finite=False)[0]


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
