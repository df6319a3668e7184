"""Reverse correlation and its second-order relatives, which assume Gaussian stimuli."""

from typing import Annotated

import numpy as np
import scipy
from annotated_types import Interval

import planted
from planted_receptive_fields.ensemble import Ensemble, mean_and_covariance
from planted_receptive_fields.moments import Moments, from_moments, scatters
from planted_receptive_fields.priors import Prior
from planted_receptive_fields.recording import Array, Filters, Recording, unit
from planted_receptive_fields.task import receptive_field, require_at_most


@receptive_field.method
def sta(data: Recording, rng: np.random.Generator) -> Filters:
    """The spike-triggered average, v = ⟨s | spike⟩ − ⟨s⟩."""
    require_at_most(1, data, "the STA")
    return unit(Ensemble.of(data.stimuli).sum((data.spikes - data.spikes.mean())[None]))


@receptive_field.method
def decorrelated_sta(
    data: Recording, rng: np.random.Generator, *, prior: Prior = "none"
) -> Filters:
    """The STA with the stimulus correlations divided out, v = C⁻¹(⟨s | spike⟩ − ⟨s⟩)."""
    require_at_most(1, data, "the decorrelated STA")

    def regression(moments: Moments) -> Array:
        return scipy.linalg.cho_solve(scipy.linalg.cho_factor(moments.covariance), moments.sta)[
            None
        ]

    return from_moments(regression, data, prior)


@receptive_field.method
def stc(
    data: Recording,
    rng: np.random.Generator,
    *,
    prior: Prior = "none",
    level: Annotated[float, Interval(ge=0.001, le=0.5)] = 0.01,
) -> Filters:
    """Spike-triggered covariance: the directions whose variance changes most, given a spike.

    They solve Λv = λCv, and are ranked by λ − ln λ. If the number of filters is open, it is that
    of the `significant_dimensions` at this `level`, and at least one.
    """
    dimensions = data.dimensions or max(significant_dimensions(data, rng, level=level), 1)
    return from_moments(lambda moments: changed_directions(moments)[:dimensions], data, prior)


def changed_directions(moments: Moments) -> Array:
    """The generalised eigenvectors of Λ and C as rows, the most changed first."""
    variances, axes = scipy.linalg.eigh(moments.spike_covariance, moments.covariance)
    return np.asarray(axes.T[np.argsort(-_divergence(variances))])


def significant_dimensions(
    data: Recording, rng: np.random.Generator, *, level: float = 0.01
) -> int:
    """How many STC eigenvalues change more than the most changed one does by chance.

    Each of 1/level − 1 surrogates shifts the spike train in time by a fresh random amount, which
    keeps its own structure. A cell that ignores the stimulus passes with probability `level`.
    """
    stimuli = Ensemble.of(data.stimuli)
    sums = scatters(stimuli, data.spikes)
    moments = Moments.of(sums)
    ridge = moments.covariance - mean_and_covariance(sums[0])[1]

    def changes(spike_covariance: Array) -> Array:
        return _divergence(scipy.linalg.eigvalsh(spike_covariance, moments.covariance))

    def surrogate(shift: int) -> float:
        scatter = stimuli.scatter(np.sqrt(np.roll(data.spikes, shift))[None])
        return float(changes(mean_and_covariance(scatter)[1] + ridge).max())

    threshold = max(map(surrogate, rng.integers(1, len(data.spikes), int(np.ceil(1 / level)) - 1)))
    count = int((changes(moments.spike_covariance) > threshold).sum())
    planted.note(significant=count)
    return count


@receptive_field.method(requires=["scipy.optimize"])
def istac(data: Recording, rng: np.random.Generator, *, prior: Prior = "none") -> Filters:
    """iSTAC: the subspace where Gaussian fits to spike-triggered and all stimuli differ most.

    For whitened stimuli and orthonormal B it maximises tr Bᵀ(Λ + μμᵀ)B − ln det BᵀΛB, adding one
    direction at a time (Pillow and Simoncelli, 2006). If their number is open, STC's test sets it.
    """
    dimensions = data.dimensions or max(significant_dimensions(data, rng), 1)
    return from_moments(lambda moments: _most_divergent(moments, dimensions), data, prior)


def _most_divergent(moments: Moments, dimensions: int) -> Array:
    variances, axes = scipy.linalg.eigh(moments.spike_covariance, moments.covariance)
    variances, mean = np.maximum(variances, 1e-9), moments.sta @ axes  # Here Λ is diagonal.

    def loss(flat: Array) -> tuple[float, Array]:
        """−2 KL + const, and its gradient, for rows B that need not be orthonormal."""
        rows = flat.reshape(-1, len(mean))
        spread, dual = rows * variances, np.linalg.pinv(rows).T
        second = spread + np.outer(rows @ mean, mean)
        value = np.sum(dual * second) - np.linalg.slogdet(spread @ dual.T)[1]
        gradient = np.linalg.solve(rows @ rows.T, second - second @ dual.T @ rows) + dual
        gradient -= np.linalg.solve(spread @ rows.T, spread)
        return -float(value), -2 * gradient.ravel()

    found = np.empty((0, len(mean)))
    for count in range(1, dimensions + 1):
        identity = np.eye(len(mean))
        guesses = np.vstack([mean, identity[:count], identity[-count:]])
        guesses -= guesses @ found.T @ found
        guesses = unit(guesses[np.linalg.norm(guesses, axis=1) > 1e-6])
        fits = [
            scipy.optimize.minimize(loss, np.append(found, guess), jac=True, method="L-BFGS-B")
            for guess in guesses
        ]
        found = np.linalg.qr(min(fits, key=lambda fit: fit.fun).x.reshape(count, -1).T)[0].T
    return np.asarray(found @ axes.T)


def _divergence(variances: Array) -> Array:
    """Twice the Kullback-Leibler divergence of N(0, λ) from N(0, 1)."""
    variances = np.maximum(variances, 1e-9)
    return np.asarray(variances - np.log(variances) - 1)
