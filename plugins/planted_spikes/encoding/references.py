"""The floor and the ceiling of the scores."""

import numpy as np

import planted
from planted_spikes.encoding.features import Features
from planted_spikes.encoding.task import Truth, population
from planted_spikes.networks.model import Network
from planted_spikes.networks.recording import Recording


@population.reference
def chance(problem: planted.Problem[Recording, Truth], rng: np.random.Generator) -> Network:
    """Cells that fire steadily at their mean rates."""
    features = Features.of(problem.data, history=False)
    return features.network(features.likelihood.constant())


@population.reference
def true_model(problem: planted.Problem[Recording, Truth], rng: np.random.Generator) -> Network:
    """The planted network."""
    if problem.truth.network is None:
        raise planted.NotApplicable("real data have no planted network")
    return problem.truth.network
