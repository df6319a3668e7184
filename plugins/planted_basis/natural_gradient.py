"""Infomax ICA: maximum likelihood by the natural gradient."""

import numpy as np

import planted
from planted_basis.contrasts import mean_product
from planted_basis.fixed_point import random_rotation
from planted_basis.task import Array, Count, Mixtures, Positive, basis
from planted_basis.whitening import whiten

MIN_RATE, MAX_RATE = 0.05, 50.0
HALVINGS = 16


@basis.method
def infomax(
    data: Mixtures,
    rng: np.random.Generator,
    *,
    extended: bool = True,
    iterations: Count = 500,
    tolerance: Positive = 1e-3,
) -> Array:
    """Natural-gradient Infomax, by default extended to sub-Gaussian sources.

    W ← W + η (I + E[θ(y) yᵀ]) W, with y = Wz and θ = p′/p (Stetter, Advanced Statistics, with its
    sign corrected), until no entry of the bracket exceeds `tolerance`. Plain Infomax has
    θ = −tanh y. The `extended` rule has θ = −y ∓ tanh y, with a sign for each source (Lee,
    Girolami and Sejnowski, 1999). η is Barzilai and Borwein's, halved until the likelihood rises.
    """
    white = whiten(data.samples, data.rank, rng)
    z = white.scores
    identity = np.eye(len(z), dtype=np.float32)
    unmixing = random_rotation(len(z), rng)
    y = unmixing @ z
    moments = _moments(y)
    signs = np.ones(len(z), np.float32)
    rate, previous = 1.0, np.zeros_like(identity)
    for step in range(iterations):
        planted.note(steps=step + 1)
        tanh = np.tanh(y)
        if extended:
            slope = 1 - mean_product(tanh, tanh)
            signs = np.copysign(signs, slope * mean_product(y, y) - mean_product(tanh, y))
        theta = -signs[:, None] * tanh - extended * y
        gradient = identity + theta @ y.T / y.shape[1]
        if np.abs(gradient).max() < tolerance:
            break
        if (curvature := np.vdot(previous, previous - gradient)) > 0:
            rate *= float(np.vdot(previous, previous) / curvature)
        else:
            rate *= 2
        # A flipped sign spoils the estimate of curvature, so the rate is kept in bounds.
        rate = min(max(rate, MIN_RATE), MAX_RATE)
        for _ in range(HALVINGS):
            change = identity + rate * gradient
            trial = change @ y
            trial_moments = _moments(trial)
            squares, logcosh = trial_moments - moments
            if np.linalg.slogdet(change).logabsdet > extended * squares.sum() + signs @ logcosh:
                break
            rate /= 2
        else:
            break  # no gain that float32 can resolve
        unmixing, y, moments, previous = change @ unmixing, trial, trial_moments, gradient
    return white.mixing_vectors(unmixing)


def _moments(y: Array) -> Array:
    """E[y²/2] and E[log 2cosh y] of each source, the two terms of −log p."""
    size = np.abs(y)
    terms = (y * y / 2, size + np.log(1 + np.exp(-2 * size)))
    return np.array([term.mean(axis=1) for term in terms], dtype=np.float64)
