"""NMF with the penalties of Technical Notes A.44, with X ≈ WᵀH as in `alternating`.

A penalty on one factor means something only if the other cannot grow, so the other's rows have
unit length. Noise of deviation σ in X is then noise of deviation σ in the penalised factor, and
penalties are given in units of the σ that `nmf` leaves.
"""

from collections.abc import Callable
from math import prod

import numpy as np
import scipy

import planted
from planted_basis.alternating import additive_samples, factorise
from planted_basis.task import Array, Count, Mixtures, NonNegative, Positive, basis
from planted_basis.vectors import unit_rows

DUAL_STEPS = 3


@basis.method
def nmf_sparse(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    sparseness: NonNegative = 0.5,
    iterations: Count = 200,
    tolerance: Positive = 1e-3,
) -> Array:
    """NMF with sparse weights: ½‖X − WᵀH‖² + sparseness · σ · ΣW, with parts of unit length."""
    x, weights, parts, noise = _start(data, rng)
    threshold = sparseness * noise

    def shrink(_: int, row: Array) -> Array:
        return (row - threshold).clip(0)

    _, parts = _descend(x, weights, parts, shrink, iterations, tolerance)
    return unit_rows(parts)


@basis.method(requires=["scipy.sparse"])
def nmf_smooth(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    smoothness: NonNegative = 0.3,
    iterations: Count = 200,
    tolerance: Positive = 1e-3,
) -> Array:
    """NMF with smooth parts: ½‖X − WᵀH‖² + smoothness · σ · Σ|DH|, with weights of unit length.

    D takes differences between neighbours along each axis of `data.shape`, or else between
    successive features.
    """
    x, weights, parts, noise = _start(data, rng)
    limit = smoothness * noise
    shape = data.shape or data.samples.shape[1:]
    difference = _differences(shape)
    adjoint = difference.T.tocsr()
    duals = np.zeros((data.rank, difference.shape[0]), np.float32)

    def denoise(index: int, row: Array) -> Array:
        # Projected gradient on the dual (Beck and Teboulle, 2009), resumed at each sweep.
        dual = duals[index]
        for _ in range(DUAL_STEPS):
            dual += difference @ np.maximum(row - adjoint @ dual, 0) / (4 * len(shape))
            dual.clip(-limit, limit, out=dual)
        smooth: Array = np.maximum(row - adjoint @ dual, 0)
        return smooth

    parts, _ = _descend(x.T, parts, weights, denoise, iterations, tolerance)
    return unit_rows(parts)


def _start(data: Mixtures, rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    """X, the W and H of `nmf`, and σ."""
    x, (weights, parts) = additive_samples(data, strict=False), factorise(data, rng)
    return x, weights, parts, float(np.sqrt(np.mean(np.square(x - weights.T @ parts))))


def _differences(shape: tuple[int, ...]) -> "scipy.sparse.csr_array[np.float32]":
    """D (pairs of neighbours, features)."""
    index = np.arange(prod(shape)).reshape(shape)
    identity = scipy.sparse.eye_array(index.size, dtype=np.float32, format="csr")
    later, earlier = (
        np.concatenate([np.delete(index, end, axis).ravel() for axis in range(len(shape))])
        for end in (0, -1)
    )
    return identity[later] - identity[earlier]


def _descend(
    x: Array,
    free: Array,
    unit: Array,
    proximal: Callable[[int, Array], Array],
    iterations: int,
    tolerance: float,
) -> tuple[Array, Array]:
    """Fit x ≈ freeᵀ · unit row by row, until `free` moves by under `tolerance` of its length."""
    free = free * np.linalg.norm(unit, axis=1, keepdims=True)
    unit = unit_rows(unit).astype(np.float32)
    for step in range(iterations):
        before = free.copy()
        gram, cross = unit @ unit.T, unit @ x.T
        for i in range(len(free)):
            free[i] = proximal(i, free[i] + cross[i] - gram[i] @ free)
        gram, cross = free @ free.T, free @ x
        np.fill_diagonal(gram, 0)
        for i in range(len(unit)):
            direction = np.maximum(cross[i] - gram[i] @ unit, 0)
            if length := np.linalg.norm(direction):
                unit[i] = direction / length
        planted.note(steps=step + 1)
        if np.linalg.norm(free - before) <= tolerance * np.linalg.norm(free):
            break
    return free, unit
