"""The first two moments of all stimuli and of those that evoked spikes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from planted_receptive_fields.bits import information_along, whitened
from planted_receptive_fields.ensemble import Ensemble, definite, mean_and_covariance
from planted_receptive_fields.priors import Prior, posterior
from planted_receptive_fields.recording import Array, Filters, Recording, unit


@dataclass(frozen=True)
class Moments:
    """μ = ⟨s | spike⟩ − ⟨s⟩, the covariance C of all stimuli, and that given a spike, Λ."""

    sta: Array
    covariance: Array
    spike_covariance: Array

    @classmethod
    def of(cls, sums: Array) -> Self:
        """From the two `scatters`."""
        (mean, covariance), (spike_mean, spike_covariance) = map(mean_and_covariance, sums)
        # One ridge on both, so that a direction without variance shows no change.
        ridge = definite(covariance) - covariance
        return cls(spike_mean - mean, covariance + ridge, spike_covariance + ridge)

    def penalised(self, penalty: Array) -> "Moments":
        """The moments that would hold if noise of this covariance were added to the stimuli."""
        return Moments(self.sta, self.covariance + penalty, self.spike_covariance + penalty)


def scatters(stimuli: Ensemble, spikes: Array, chosen: Array | bool = True) -> Array:
    """The scatter of the `chosen` stimuli, and the same with each counted once for each spike."""
    once = stimuli.scatter(((spikes == 1) & chosen)[None])
    others = stimuli.scatter(((spikes != 1) & chosen)[None])
    bursts = stimuli.scatter((np.sqrt(spikes) * ((spikes > 1) & chosen))[None])
    return np.stack([once + others, once + bursts])


def from_moments(estimate: Callable[[Moments], Array], data: Recording, prior: Prior) -> Filters:
    """The filters that `estimate` takes from the moments, with a prior's penalty P on C and Λ.

    The evidence sets P. It presumes Gaussian stimuli, and under others asks for too little, so P
    then grows while each half of the recording predicts more information in the other.
    """
    stimuli = Ensemble.of(data.stimuli)
    if prior == "none":
        return unit(estimate(Moments.of(scatters(stimuli, data.spikes))))
    half = _half(data.spikes)
    sums = [scatters(stimuli, data.spikes, chosen) for chosen in (half, ~half)]
    moments, halves = Moments.of(sums[0] + sums[1]), [Moments.of(part) for part in sums]
    filters = estimate(moments)
    noise = _noise(filters, [estimate(part) for part in halves], moments.covariance)
    hessian = moments.covariance / noise
    penalty = noise * posterior(hessian, filters[:1] @ hessian, data.shape, prior).matrix()

    def held_out(penalty: Array) -> float:
        both = np.vstack([estimate(part.penalised(penalty)) for part in halves])
        first, second = np.split(stimuli.project(unit(both)), 2)
        folds = [(first[:, ~half], data.spikes[~half]), (second[:, half], data.spikes[half])]
        return sum(information_along(whitened(z), spikes) for z, spikes in folds)

    best = held_out(penalty)
    for _ in range(4):
        if (score := held_out(6 * penalty)) <= best:
            break
        best, penalty = score, 6 * penalty
    return unit(estimate(moments.penalised(penalty)))


def _noise(filters: Array, halves: list[Array], covariance: Array) -> float:
    """σ² such that the first filter's error has covariance σ²C⁻¹, from two independent halves."""
    white = filters[0] @ covariance
    first, second = (np.linalg.lstsq(v @ covariance @ v.T, v @ white)[0] @ v for v in halves)
    signal, difference = white @ filters[0], first - second
    # Each half's nearest filter is shrunk by its squared correlation with the whole's.
    kept = max(white @ (first + second) / (2 * signal), 0.1)
    error = difference @ covariance @ difference / (2 * kept) ** 2
    return float(max(error, 1e-9 * signal) / len(covariance))


def _half(spikes: Array) -> Array:
    """Every other block of the trials with spikes, and of those without."""
    if np.count_nonzero(spikes) < 2:
        raise ValueError("choosing a prior needs at least two trials with spikes")
    half = np.zeros(len(spikes), bool)
    for index in (np.flatnonzero(spikes), np.flatnonzero(spikes == 0)):
        half[index] = np.arange(len(index)) * min(len(index), 16) // max(len(index), 1) % 2
    return half
