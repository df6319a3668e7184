"""Generalised linear models: one filter, and a nonlinearity that is fixed in advance."""

from dataclasses import replace

import numpy as np

import planted
from planted_receptive_fields.newton import Model, fit
from planted_receptive_fields.noise import BERNOULLI, POISSON, Noise
from planted_receptive_fields.priors import Prior
from planted_receptive_fields.recording import Filters, Recording, unit
from planted_receptive_fields.sampling import Sample
from planted_receptive_fields.task import receptive_field, require_at_most


@receptive_field.method
def logistic(data: Recording, rng: np.random.Generator, *, prior: Prior = "smooth") -> Filters:
    """Logistic regression, P(any spike | s) = 1 / (1 + exp(−v·s − b))."""
    require_at_most(1, data, "logistic regression")
    if data.spikes.all():
        raise planted.NotApplicable("logistic regression needs trials without spikes")
    whole = Sample.of(data)
    return _glm(replace(whole, spikes=np.minimum(whole.spikes, 1)), BERNOULLI, data, prior, rng)


@receptive_field.method
def poisson_glm(data: Recording, rng: np.random.Generator, *, prior: Prior = "smooth") -> Filters:
    """The Poisson GLM, y ~ Poisson(exp(v·s + b))."""
    require_at_most(1, data, "the Poisson GLM")
    return _glm(Sample.of(data), POISSON, data, prior, rng)


def _glm(
    whole: Sample, noise: Noise, data: Recording, prior: Prior, rng: np.random.Generator
) -> Filters:
    filters = np.zeros((1, whole.stimuli.features))
    offsets = np.array([noise.link(whole.spikes.mean())])
    model = Model(filters, offsets, noise, data.shape, prior, free=False)
    model = fit(model, whole, rng)
    planted.note(iterations=model.iterations)
    return unit(model.filters)
