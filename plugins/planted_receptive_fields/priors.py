"""Gaussian priors on filters, whose strength is chosen by the evidence.

Every method that takes a prior takes this one, so that none wins by its prior alone. The prior
precision of the cosine component of frequency ω is α(ω) = exp(θ₀ + Σₐ θₐ ωₐ²), with one term for
each axis of the stimulus: automatic smoothness determination (Sahani and Linden, 2003). A ridge
has θ₀ alone.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import scipy

from planted_receptive_fields.ensemble import definite
from planted_receptive_fields.recording import Array

Prior: TypeAlias = Literal["smooth", "ridge", "none"]


@dataclass(frozen=True)
class Posterior:
    """The most probable filters, and the prior that the evidence chose."""

    filters: Array  # (k, features)
    freedom: float  # how many weights the data determine
    theta: Array | None = None
    precision: Array | None = None  # α, in the shape of a stimulus

    def penalty(self, filters: Array) -> float:
        """½ Σ α v̂², the negative log prior of any filters."""
        if self.precision is None:
            return 0.0
        spectra = _spectra(filters, self.precision.shape).reshape(len(filters), -1)
        return float(np.sum(spectra**2 @ self.precision.ravel()) / 2)

    def matrix(self) -> Array:
        """The prior's precision over the features of one filter."""
        identity = np.eye(self.filters.shape[1])
        if self.precision is None:
            return 0 * identity
        cosines = _spectra(identity, self.precision.shape)
        return np.asarray(cosines * self.precision.ravel() @ cosines.T)


def posterior(
    hessian: Array,
    target: Array,
    shape: tuple[int, ...],
    prior: Prior,
    theta: Array | None = None,
    updates: int = 30,
) -> Posterior:
    """Combine the log-likelihood b·v − ½ vᵀHv with a prior, for a `target` b of (k, features).

    θ starts from `theta`, and gets up to `updates` improvements (Tipping and Faul, 2003).
    """
    if prior not in ("smooth", "ridge", "none"):
        raise ValueError(f"prior must be 'smooth', 'ridge' or 'none', not {prior!r}")
    varies = np.diag(hessian).reshape(target.shape) > 0
    if prior == "none":
        factor = scipy.linalg.cho_factor(definite(hessian), check_finite=False)
        mean = scipy.linalg.cho_solve(factor, (target * varies).ravel())
        return Posterior(mean.reshape(target.shape) * varies, target.size)

    typical = np.trace(hessian) / len(hessian) or 1.0
    # The ridge that `definite` gives to a constant feature would be a false observation of it.
    hessian = definite(hessian) * np.where(varies.ravel(), 1, 1e-6)
    hessian = _spectra(_spectra(hessian, shape).T, shape)
    target_spectra = _spectra(target * varies, shape).ravel()
    terms = np.tile(
        _terms(shape) if prior == "smooth" else np.ones((varies.shape[1], 1)), (len(target), 1)
    )
    proposal = np.log(typical / 100) * np.eye(terms.shape[1])[0] if theta is None else theta
    for done in range(updates):
        theta = proposal
        precision = np.exp(np.minimum(terms @ theta, np.log(typical) + 14))
        mean, variance = _solve(hessian + np.diag(precision), target_spectra)
        determined = np.maximum(1 - precision * variance, 0)
        best = _best_theta(theta, terms, determined / variance, mean / variance)
        # Correlated components overshoot when all move at once, so later steps are shorter.
        proposal = theta + (best - theta) * min(1, 4 / (2 + done))
        if determined**2 @ (terms @ (proposal - theta)) ** 2 < 0.5:
            break
    axes = range(1, len(shape) + 1)
    filters = scipy.fft.idctn(mean.reshape(-1, *shape), axes=axes, norm="ortho")
    return Posterior(
        filters.reshape(target.shape),
        determined.sum(),
        proposal,
        precision[: target.shape[1]].reshape(shape),
    )


def smoothest_first(shape: tuple[int, ...]) -> Array:
    """The cosine components as rows, in order of frequency."""
    order = np.argsort(_terms(shape).sum(axis=1), kind="stable")
    return _spectra(np.eye(len(order)), shape).T[order]


def _spectra(rows: Array, shape: tuple[int, ...]) -> Array:
    """The cosine transform of each stimulus-shaped run of values."""
    axes = range(1, len(shape) + 1)
    return scipy.fft.dctn(rows.reshape(-1, *shape), axes=axes, norm="ortho").reshape(rows.shape)


def _terms(shape: tuple[int, ...]) -> Array:
    """(1, ω₁², ω₂², …) for each cosine component, with ω as a fraction of the Nyquist frequency."""
    frequencies = np.indices(shape).reshape(len(shape), -1).T / shape
    return np.column_stack([np.ones(len(frequencies)), frequencies**2])


def _solve(precision: Array, target: Array) -> tuple[Array, Array]:
    """The mean and the marginal variances of a Gaussian."""
    factor = scipy.linalg.cholesky(precision.T, lower=True, overwrite_a=True, check_finite=False)
    root, _ = scipy.linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)
    return root.T @ (root @ target), np.einsum("ij,ij->j", root, root)


def _best_theta(theta: Array, terms: Array, sharpness: Array, quality: Array) -> Array:
    """Maximise the evidence Σⱼ log(αⱼ / (αⱼ + sⱼ)) + qⱼ² / (αⱼ + sⱼ) by Fisher scoring.

    sⱼ and qⱼ are what the data say of component j, with the others' priors held fixed.
    """

    def evidence(theta: Array) -> tuple[float, Array, Array]:
        precision = np.exp(np.clip(terms @ theta, -200, 200))
        total = precision + sharpness
        shrinkage, fit = precision / total, quality**2 / total
        return float(np.sum(np.log(shrinkage) + fit)), 1 - shrinkage, shrinkage * fit

    # One noisy Hessian can make the roughest components look real, so smoothness falls slowly.
    shortest = 0.7 * theta[1:]
    # Smoother than this, a filter could not vary along an axis at all.
    longest = 1 / np.where(terms > 0, terms, 1).min(axis=0)[1:]
    value, determined, energy = evidence(theta)
    for _ in range(10):
        step = np.linalg.lstsq(terms.T * determined**2 @ terms, terms.T @ (determined - energy))[0]
        if (bound := np.append(False, (theta + step)[1:] < shortest)).any():
            free, step = terms[:, ~bound], (np.append(0, shortest) - theta) * bound
            pull = determined - energy - determined**2 * (terms @ step)
            step[~bound] = np.linalg.lstsq(free.T * determined**2 @ free, free.T @ pull)[0]
        step /= max(1, np.abs(determined * (terms @ step)).max() / 4)
        for size in (1, 0.3, 0.1):
            new = theta + size * step
            new[1:] = np.clip(new[1:], shortest, longest)
            # Without a signal the prior would grow until the filter vanished.
            if (trial := evidence(new))[0] > value + 0.01 and trial[1].sum() > 1:
                break
        else:
            break
        theta, (value, determined, energy) = new, trial
    return theta
