"""Maximally informative dimensions, by maximum likelihood."""

from dataclasses import replace

import numpy as np

import planted
from planted_receptive_fields.bits import information_per_spike
from planted_receptive_fields.ensemble import Ensemble
from planted_receptive_fields.newton import Model, fit
from planted_receptive_fields.noise import noise_of
from planted_receptive_fields.priors import Prior
from planted_receptive_fields.recording import Array, Filters, Recording, unit
from planted_receptive_fields.sampling import Sample
from planted_receptive_fields.splines import MAX_DIMENSIONS
from planted_receptive_fields.start import start
from planted_receptive_fields.task import receptive_field, require_at_most

_EXPLAINED = 0.9  # of the information per spike; finite samples account for the rest


@receptive_field.method
def mid(data: Recording, rng: np.random.Generator, *, prior: Prior = "smooth") -> Filters:
    """Maximally informative dimensions, which assume nothing about the stimuli or nonlinearity.

    Maximising the information I(Vs; spike) (Sharpee, Rust and Bialek) is maximising the likelihood
    of y ~ f(Vs) over a free f. Here f is a spline, and Gauss-Newton needs no annealing. If the
    number of filters is open, they are added until the spikes are explained.
    """
    require_at_most(MAX_DIMENSIONS, data, "MID")
    whole = Sample.of(data)
    model = _fit(whole, data.dimensions or _dimensions(data, prior, rng), data, prior, rng)
    planted.note(iterations=model.iterations)
    return unit(_by_importance(model, whole, rng))


def _by_importance(model: Model, whole: Sample, rng: np.random.Generator) -> Array:
    """The filters, turned within their span to the axes of the Fisher information E[A″ ∇f ∇fᵀ].

    The fit leaves their basis arbitrary, so a cell's one filter could be spread over two.
    """
    if len(model.filters) == 1:
        return model.filters
    sample = whole.case_control(4000, rng)
    drive, slopes = model.drive(model.project(sample.stimuli))
    weights = sample.weights * model.noise.variance(model.noise.mean(drive))
    _, axes = np.linalg.eigh(slopes * weights @ slopes.T)
    return np.asarray(axes.T[::-1] @ model.filters)


def _fit(
    sample: Sample, dimensions: int, data: Recording, prior: Prior, rng: np.random.Generator
) -> Model:
    filters, pilot_rows = start(sample, dimensions, data.shape, rng)
    model = Model(
        filters, np.zeros(dimensions), noise_of(data.spikes), data.shape, prior, free=True
    )
    return fit(model, sample, rng, pilot_rows)


def _dimensions(data: Recording, prior: Prior, rng: np.random.Generator) -> int:
    """Add filters until one no longer improves the prediction of the last fifth of the spikes.

    With repeats, stop as soon as the filters explain the information per spike that those show.
    """
    repeats = data.repeats
    # One ensemble for all stimuli, so that a model of some applies to the others.
    stimuli = Ensemble.of(np.vstack([data.stimuli, repeats.stimuli]) if repeats else data.stimuli)
    cut, end = len(data.spikes) * 4 // 5, len(data.spikes)
    training, testing, repeated = (
        replace(stimuli, rows=rows) for rows in np.split(stimuli.rows, [cut, end])
    )
    spikes = data.spikes.astype(np.float32)
    if np.ptp(spikes[:cut]) == 0 or cut > end - 2:
        raise ValueError("there are too few spikes to choose the number of filters: state it")
    sample = Sample(training, spikes[:cut], np.ones(cut, np.float32))

    previous = None
    most = min(MAX_DIMENSIONS, stimuli.features)
    for dimensions in range(1, most + 1):
        model = _fit(sample, dimensions, data, prior, rng)
        scores = model.noise.log_likelihood(spikes[cut:], model.drive(model.project(testing))[0])
        if previous is not None and not _improves(scores - previous):
            return dimensions - 1
        if repeats:
            rate = model.noise.mean(model.drive(model.project(repeated))[0])
            bits = np.average(np.log2(rate / rate.mean()), weights=repeats.spikes.sum(axis=0))
            if bits >= _EXPLAINED * information_per_spike(repeats.spikes):
                return dimensions
        previous = scores
    return most


def _improves(gains: Array) -> bool:
    """Whether the total gain in log-likelihood is three standard errors above zero."""
    return bool(gains.sum() > 3 * gains.std() * np.sqrt(len(gains)))
