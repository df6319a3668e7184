"""Minimum-volume NMF: of all the cones that hold the samples, the narrowest."""

import numpy as np
import scipy

import planted
from planted_basis.alternating import factorise
from planted_basis.task import Array, Count, Mixtures, basis
from planted_basis.vectors import peak, unit_rows

SOFTNESS = (1e-2, 1e-3, 1e-4)


@basis.method
def nmf_minimum_volume(
    data: Mixtures, rng: np.random.Generator, *, iterations: Count = 100
) -> Array:
    """Minimum-volume NMF, which is unique even where the parts have no zeros.

    From `nmf`'s weights w, minimises −log|det Q| + E Σᵢ [sᵢ + min(sᵢ, 0)² / 2τᵢ] with s = Qw: the
    volume criterion of Fu, Huang and Sidiropoulos (2018), with soft walls. τ falls in stages of
    `iterations` L-BFGS steps, but not below half of each weight's noise variance, which is where
    noise pushes a wall neither in nor out.
    """
    samples = data.samples / peak(data.samples)
    filters = np.linalg.pinv(unit_rows(factorise(data, rng)[1])).T  # (rank, features)
    weights = filters @ samples.T  # (rank, samples)
    if np.linalg.matrix_rank(weights, rtol=1e-6) < data.rank:
        raise planted.NotApplicable("the samples fill fewer dimensions than the rank: no volume")
    parts = np.linalg.pinv(weights).T @ samples
    noise = np.mean((samples - weights.T @ parts) ** 2)
    mixing = np.diag(1 / np.abs(weights).mean(axis=1))
    for softness in SOFTNESS:
        gains = np.square(mixing @ filters).sum(axis=1, keepdims=True)
        mixing = _tighten(weights, mixing, np.maximum(softness, noise * gains / 2), iterations)
    return unit_rows(np.linalg.solve(mixing.T, parts).clip(0))


def _tighten(weights: Array, start: Array, tau: Array, iterations: int) -> Array:
    """The best Q from `start`, sought in coordinates where the weights are orthonormal."""
    rank, count = weights.shape
    root = np.linalg.cholesky(weights @ weights.T / count)
    z = np.linalg.inv(root) @ weights

    def objective(flat: Array) -> tuple[float, Array]:
        q = flat.reshape(rank, rank)
        s = q @ z
        outside = np.minimum(s, 0)
        push = outside / tau
        value = (s.sum() + np.vdot(outside, push) / 2) / count - np.linalg.slogdet(q).logabsdet
        return float(value), ((1 + push) @ z.T / count - np.linalg.inv(q).T).ravel()

    initial = (start @ root).ravel()
    best = scipy.optimize.minimize(
        objective, initial, jac=True, method="L-BFGS-B", options={"maxiter": iterations}
    )
    return best.x.reshape(rank, rank) @ np.linalg.inv(root)
