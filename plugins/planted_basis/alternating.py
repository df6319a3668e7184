"""Least-squares NMF, by alternating between the two factors.

Shapes: samples X (samples, features) ≈ weightsᵀ · parts, with weights W (rank, samples) and
parts H (rank, features), all in float32.
"""

import numpy as np

import planted
from planted_basis.fixed_point import independent_rotation
from planted_basis.solvers import Target, admm, hals, sweep
from planted_basis.task import Array, Count, Mixtures, Positive, basis
from planted_basis.vectors import mostly_positive, unit_rows
from planted_basis.whitening import whiten

SWEEPS = 1000
TOLERANCE = 1e-4
# A smaller loss of power in compression is float32's rounding.
LOSSLESS = 1e-6


@basis.method
def nmf(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    iterations: Count = SWEEPS,
    tolerance: Positive = TOLERANCE,
) -> Array:
    """Least-squares NMF, started from ICA and solved mostly on compressed samples.

    Minimises ‖X − WᵀH‖ over W, H ≥ 0: by ADMM and HALS on the samples' leading principal axes,
    then, if those miss anything, by HALS on the samples themselves. HALS ends when an update of H
    lowers that norm by less than `tolerance` times the norm of the samples' spread.
    """
    return unit_rows(factorise(data, rng, iterations, tolerance)[1])


def factorise(
    data: Mixtures, rng: np.random.Generator, iterations: int = SWEEPS, tolerance: float = TOLERANCE
) -> tuple[Array, Array]:
    """The weights and parts of `nmf`, which fit the `additive_samples`."""
    unit, count = _additive_peak(data, strict=False), len(data.samples)
    white = whiten(data.samples, data.rank, rng)
    axes = np.vstack([white.loadings, white.mean]) / unit
    compressed = Target(
        axes.astype(np.float32), scores=np.vstack([white.scores, np.ones(count, np.float32)])
    )
    # Where several factorisations fit, this start picks the one with independent weights.
    rotation, _ = independent_rotation(white.scores, rng, "adaptive", 15, 1e-3)
    parts: Array = white.mixing_vectors(rotation).clip(0).astype(np.float32)
    gram, cross = parts @ parts.T, compressed.for_weights(parts)
    weights: Array = np.linalg.inv(gram + 1e-6 * np.eye(data.rank)).astype(np.float32) @ cross
    weights = weights.clip(0)
    sweep(weights, gram, cross)

    enough = tolerance * np.sqrt(count) * float(np.linalg.norm(axes[:-1]))
    weights, parts = admm(compressed, weights, parts, iterations, enough)
    steps = hals(compressed, weights, parts, iterations, enough)
    if np.sum(axes**2) < (1 - LOSSLESS) * ((white.spread / unit) ** 2 + axes[-1] @ axes[-1]):
        full = Target(additive_samples(data, strict=False))
        steps += hals(full, weights, parts, iterations, enough)
    planted.note(steps=steps)
    return weights, parts


def additive_samples(data: Mixtures, *, strict: bool = True) -> Array:
    """The samples in float32 with a peak of 1, if NMF suits them.

    Least squares is not `strict`: it takes the negative values that noise leaves.
    """
    samples = np.empty(data.samples.shape, np.float32)
    np.divide(data.samples, _additive_peak(data, strict=strict), out=samples)
    return samples


def _additive_peak(data: Mixtures, *, strict: bool) -> float:
    low, high = data.samples.min(), data.samples.max()
    unit = float(max(high, -low))
    if low < 0 and (strict or not mostly_positive(data.samples / unit)):
        raise planted.NotApplicable("NMF needs non-negative samples")
    return unit
