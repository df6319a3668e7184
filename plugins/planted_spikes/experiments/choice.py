"""The stimulus of a given norm that maximises F = μ·x + s/2 + log s, where s = zᵀCz.

F is the log of the expected information, E[λ]·s, to first order (Lewi, Butera and Paninski, 2006).
"""

import numpy as np
import scipy

from planted_spikes.arrays import Floats
from planted_spikes.experiments.belief import Belief

_POWER_STEPS = 4
_ANGLES = np.linspace(0, 2 * np.pi, 512, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def exact_choice(belief: Belief, values: Floats, vectors: Floats, norm: float) -> Floats:
    """The maximum, from the eigendecomposition of the filter's covariance.

    There Cx + b + γμ = νx with γ = s/(s + 2) and ν above every eigenvalue: a search along γ,
    in which the norm fixes ν.
    """
    cross, constant = belief.history_terms()
    mean, cross = np.array([belief.mean[: len(values)], cross]) @ vectors
    gaps = values.max() - values

    def stimulus(gamma: float) -> Floats:
        return _on_sphere(cross + gamma * mean, gaps, norm)

    def mismatch(gamma: float) -> float:
        x = stimulus(gamma)
        s = x @ (values * x + 2 * cross) + constant
        return float(gamma - s / (s + 2))

    return vectors @ stimulus(scipy.optimize.brentq(mismatch, 0, 1, rtol=1e-5))


def planar_choice(belief: Belief, rng: np.random.Generator, norm: float) -> Floats:
    """Nearly the maximum, in O(d²): the best in the plane of μ and an uncertain direction v.

    v ⟂ μ comes from a few power steps of C on a random vector.
    """
    size = belief.dimensions
    mean = belief.mean[:size]
    along = _unit(mean if mean.any() else rng.standard_normal(size))
    pushed = rng.standard_normal(size)
    for _ in range(_POWER_STEPS + 1):
        across = _unit(pushed - along * (along @ pushed))
        pushed = belief.times(across)[:size]
    plane = norm * np.array([along, across])
    covariance = norm * plane @ np.array([belief.times(along)[:size], pushed]).T
    cross, constant = belief.history_terms()
    s = np.sum(_CIRCLE * (covariance @ _CIRCLE + 2 * (plane @ cross)[:, None]), axis=0) + constant
    gain = plane @ mean @ _CIRCLE + s / 2 + np.log(s.clip(1e-300))
    best: Floats = _CIRCLE[:, gain.argmax()] @ plane
    return best


def _unit(vector: Floats) -> Floats:
    unit: Floats = vector / (np.sqrt(vector @ vector) or 1.0)
    return unit


def _on_sphere(pull: Floats, gaps: Floats, norm: float) -> Floats:
    """x = pull / (gaps + δ), with δ > 0 such that ‖x‖ = norm (Moré and Sorensen, 1983)."""
    # Should the top eigenvector feel no pull, a faint one lets it make up the norm.
    top, faint = gaps.argmin(), 1e-12 * (np.abs(pull).max() + norm * gaps.max()) or 1.0
    if abs(pull[top]) < faint:
        pull[top] = faint
    delta = np.max(np.abs(pull) / norm - gaps)
    for _ in range(100):
        x = pull / (gaps + delta)
        length = np.sqrt(x @ x)
        if length < norm * (1 + 1e-7):
            break
        delta += (length / norm - 1) * length**2 / (x @ (x / (gaps + delta)))
    on_sphere: Floats = x * (norm / length)
    return on_sphere
