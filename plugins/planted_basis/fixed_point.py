"""FastICA: fixed-point iterations on whitened samples."""

import numpy as np

import planted
from planted_basis.contrasts import NONLINEARITIES, Contrast, Nonlinearity, kurtosis
from planted_basis.task import Array, Count, Mixtures, Positive, basis
from planted_basis.whitening import whiten


@basis.method
def fastica(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    contrast: Contrast = "adaptive",
    iterations: Count = 200,
    tolerance: Positive = 1e-4,
) -> Array:
    """Parallel FastICA, by default with a contrast fitted to each source's skew and tails."""
    white = whiten(data.samples, data.rank, rng)
    rotation = random_rotation(len(white.scores), rng)
    rotation, steps = rotate(white.scores, rotation, NONLINEARITIES[contrast], iterations, tolerance)
    planted.note(steps=steps)
    return white.mixing_vectors(rotation)


def random_rotation(size: int, rng: np.random.Generator) -> Array:
    return nearest_rotation(rng.standard_normal((size, size)))


def nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    return (left @ right).astype(np.float32)


def rotate(
    scores: Array, rotation: Array, nonlinearity: Nonlinearity, iterations: int, tolerance: float
) -> tuple[Array, int]:
    for step in range(1, iterations + 1):
        g, slope = nonlinearity(rotation @ scores)
        previous = rotation
        rotation = nearest_rotation(g @ scores.T / scores.shape[1] - slope[:, None] * rotation)
        if 1 - np.abs(np.vecdot(rotation, previous)).min() < tolerance:
            break
    return rotation, step
