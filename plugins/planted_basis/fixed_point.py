"""FastICA: fixed-point iterations on whitened samples."""

import numpy as np

import planted
from planted_basis.contrasts import NONLINEARITIES, Contrast, Nonlinearity, kurtosis, skewness
from planted_basis.task import Array, Count, Mixtures, Positive, basis
from planted_basis.whitening import whiten

SKEW_STEPS = 10
CREEPING = 0.8  # the cosine between successive steps
MOMENTUM = 0.8


@basis.method
def fastica(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    contrast: Contrast = "adaptive",
    iterations: Count = 200,
    tolerance: Positive = 1e-4,
) -> Array:
    """Parallel FastICA, by default with a contrast fitted to each source's skew and tails.

    On whitened samples z, W ← E[g(Wz) zᵀ] − diag(E[g′(Wz)]) W, then the nearest rotation
    (Hyvärinen and Oja, 2000), until 1 − |cos| between successive rows is below `tolerance`.
    Momentum hastens it where it creeps. Returns the mixing vectors, not the filters.
    """
    white = whiten(data.samples, data.rank, rng)
    rotation, steps = independent_rotation(white.scores, rng, contrast, iterations, tolerance)
    planted.note(steps=steps)
    return white.mixing_vectors(rotation)


@basis.method
def fastica_kurtosis(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    iterations: Count = 200,
    tolerance: Positive = 1e-4,
) -> Array:
    """The source's FastICA: kurtosis, one component at a time.

    w ← E[(wᵀz)³ z] − 3w, less its projection on the rows already found, and normalised
    (Technical Notes, A.36 and A.37).
    """
    white = whiten(data.samples, data.rank, rng)
    z = white.scores
    rotation = random_rotation(len(z), rng).astype(np.float64)
    for found in range(len(z)):
        # Working in the directions still free keeps the rows orthogonal to rounding.
        free = np.linalg.qr(rotation.T).Q.T[found:]
        remaining = free.astype(np.float32) @ z
        w = np.eye(len(free), dtype=np.float32)[0]
        for _ in range(iterations):
            g, slope = kurtosis(w @ remaining)
            update = remaining @ g / len(g) - slope * w
            if not update.any():
                break
            previous, w = w, update / np.linalg.norm(update)
            if 1 - abs(w @ previous) < tolerance:
                break
        rotation[found] = w @ free
    return white.mixing_vectors(rotation)


def independent_rotation(
    z: Array, rng: np.random.Generator, contrast: Contrast, iterations: int, tolerance: float
) -> tuple[Array, int]:
    """FastICA's rotation of whitened `z` (axes, samples), and the steps that it took."""
    rotation = random_rotation(len(z), rng)
    if contrast == "adaptive":
        # Skew has no spurious optima, so it places skewed sources before their contrasts adapt.
        rotation, _ = _iterate(z, rotation, skewness, SKEW_STEPS, 1e-2)
    return _iterate(z, rotation, NONLINEARITIES[contrast], iterations, tolerance)


def _iterate(
    z: Array, rotation: Array, nonlinearity: Nonlinearity, iterations: int, tolerance: float
) -> tuple[Array, int]:
    ahead, last = rotation, np.zeros_like(rotation)
    for step in range(iterations):
        g, slope = nonlinearity(ahead @ z)
        previous = rotation
        rotation = _nearest_rotation(g @ z.T / z.shape[1] - slope[:, None] * ahead)
        cosines = np.vecdot(rotation, ahead)
        if (1 - np.abs(cosines) < tolerance).all():
            return rotation, step + 1
        # Sources that are not quite independent make it creep one way. Then it gains momentum.
        rotation *= np.copysign(1, cosines)[:, None]
        change, ahead = rotation - ahead, rotation
        if np.vdot(change, last) > CREEPING * np.linalg.norm(change) * np.linalg.norm(last):
            ahead = _nearest_rotation(rotation + MOMENTUM * (rotation - previous))
        last = change
    return rotation, iterations


def random_rotation(size: int, rng: np.random.Generator) -> Array:
    """An orthogonal float32 matrix in no preferred direction."""
    return np.linalg.qr(rng.standard_normal((size, size))).Q.astype(np.float32)


def _nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    rotation: Array = left @ right
    return rotation
