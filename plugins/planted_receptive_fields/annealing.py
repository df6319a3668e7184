"""Maximally informative dimensions as first described: histograms, gradients and annealing."""

from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge, Gt, Interval

from planted_receptive_fields.ensemble import Ensemble
from planted_receptive_fields.moments import Moments, scatters
from planted_receptive_fields.recording import Array, Filters, Recording, unit
from planted_receptive_fields.task import receptive_field, require_at_most


@receptive_field.method
def histogram_mid(
    data: Recording,
    rng: np.random.Generator,
    *,
    steps: Annotated[int, Ge(1)] = 300,
    bins: Annotated[int, Interval(ge=3, le=100)] | None = None,
    temperature: Annotated[float, Gt(0)] = 0.05,
    cooling: Annotated[float, Interval(gt=0, le=1)] = 0.95,
) -> Filters:
    """The source's MID: gradient ascent on histogram information, with simulated annealing.

    ∇I = Σₓ P(x) [⟨s | x, spike⟩ − ⟨s | x⟩] d/dx [P(x | spike) / P(x)] (Sharpee, Rust and Bialek).
    Each step takes the best of three turns along it. A loss of the fraction δ of I is accepted
    with probability exp(−δ/T), and T is reheated at a maximum. It starts from the STA or the
    STC, and returns the point on its way that said most about a held-out quarter of the trials.
    """
    require_at_most(3, data, "histogram MID")
    stimuli, dimensions = Ensemble.of(data.stimuli), data.dimensions or 1
    bins = bins or 48 // dimensions
    training = np.arange(len(data.spikes)) * 64 // len(data.spikes) % 4 != 3
    spikes, tests = data.spikes[training], data.spikes[~training]
    if not (spikes.any() and tests.any()):
        raise ValueError("there are too few spikes to hold out a quarter of them")

    def informativeness(filters: Array) -> float:
        return _information(stimuli.project(filters).compress(training, axis=1), spikes, bins)

    moments = Moments.of(scatters(stimuli, data.spikes, training))
    changes, axes = np.linalg.eigh(moments.spike_covariance - moments.covariance)
    guesses = np.vstack([moments.sta, axes.T[np.argsort(-np.abs(changes))]])
    starts = [np.linalg.qr(guesses[skip : skip + dimensions].T)[0].T for skip in (0, 1)]
    filters = best = max(starts, key=informativeness)
    weights = np.zeros((dimensions, len(training)), np.float32)
    projections = stimuli.project(filters)
    angle, heat, record = 0.3, temperature, -np.inf
    for _ in range(steps):
        own = projections.compress(training, axis=1)
        weights[:, training] = _gradient_weights(own, spikes, bins)
        gradient = stimuli.sum(weights)
        gradient -= gradient @ np.linalg.pinv(filters) @ filters
        gradient /= np.linalg.norm(gradient) or 1
        movement = stimuli.project(gradient)

        current, turn = _information(own, spikes, bins), movement.compress(training, axis=1)
        angles = (angle / 3, angle, min(3 * angle, 1.0))
        value, angle = max((_information(own + a * turn, spikes, bins), a) for a in angles)
        if value > current or current - value < -heat * current * np.log1p(-rng.random()):
            # Orthonormal filters keep the histogram's axes apart.
            mixing = np.linalg.inv(np.linalg.qr((filters + angle * gradient).T)[1]).T
            filters = mixing @ (filters + angle * gradient)
            projections = mixing.astype(np.float32) @ (projections + angle * movement)
        heat *= cooling
        if angle < 1e-4:
            angle, heat = 0.3, temperature
        if (score := _information(projections.compress(~training, axis=1), tests, bins)) > record:
            best, record = filters, score
    return unit(best)


def _histograms(projections: Array, spikes: Array, bins: int) -> tuple[Array, Array, Array, Array]:
    """Each trial's cell, P(x), P(x | spike) and the bins' widths, over five deviations each way."""
    widths = 10 / bins * projections.std(axis=1, keepdims=True) + 1e-30
    places = (projections - projections.mean(axis=1, keepdims=True)) / widths + bins / 2
    cells = np.ravel_multi_index(tuple(places.astype(np.intp)), (bins,) * len(places), mode="clip")
    prior = np.bincount(cells, minlength=bins ** len(places)) / len(cells)
    return cells, prior, np.bincount(cells, spikes, len(prior)) / spikes.sum(), widths


def _information(projections: Array, spikes: Array, bins: int) -> float:
    _, prior, given_spike, _ = _histograms(projections, spikes, bins)
    return float(scipy.special.rel_entr(given_spike, prior).sum())


def _gradient_weights(projections: Array, spikes: Array, bins: int) -> Array:
    """w, (k, trials), such that the gradient for filter k is Σᵢ wₖᵢ sᵢ."""
    cells, prior, given_spike, widths = _histograms(projections, spikes, bins)
    ratio = given_spike / np.where(prior > 0, prior, 1)
    grid = ratio.reshape((bins,) * len(projections))
    slopes = np.reshape(np.gradient(grid), (len(projections), -1)) * (ratio > 0) / widths
    excess = spikes / (spikes.sum() * np.where(ratio > 0, ratio, 1)[cells]) - 1 / len(cells)
    # A trial beyond the range stays in its edge bin however the filter turns.
    inside = np.abs(projections - projections.mean(axis=1, keepdims=True)) < widths * bins / 2
    return np.asarray(slopes[:, cells] * excess * inside)
