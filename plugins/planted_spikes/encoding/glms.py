"""Penalised maximum likelihood with an exponential link (Paninski, 2004; Pillow et al., 2008).

Penalties act on standardised weights and are in nats. One that is None is chosen on held-out data.
"""

import numpy as np

from planted_spikes.arrays import Natural, NonNegative, Positive
from planted_spikes.encoding.features import Features
from planted_spikes.encoding.selection import Kind, choose, refit
from planted_spikes.encoding.task import population
from planted_spikes.glm.penalties import LowRank
from planted_spikes.glm.solver import TOLERANCE, minimise
from planted_spikes.networks.model import Network
from planted_spikes.networks.recording import Recording


@population.method
def lnp(data: Recording, rng: np.random.Generator, *, ridge: NonNegative | None = None) -> Network:
    """Linear-nonlinear-Poisson cells, with no spike history: log λ = b + k·x."""
    return _fit(Features.of(data, history=False), ridge, "ridge", np.inf)


@population.method
def uncoupled(
    data: Recording, rng: np.random.Generator, *, ridge: NonNegative | None = None
) -> Network:
    """A GLM for each cell, with its own post-spike filter and no coupling."""
    return _fit(Features.of(data), ridge, "ridge", np.inf)


@population.method
def coupled(
    data: Recording,
    rng: np.random.Generator,
    *,
    penalty: Kind = "group_l1",
    strength: Positive | None = None,
    ridge: NonNegative | None = None,
    relaxed: bool = False,
) -> Network:
    """The full GLM, with a ridge, L1 or group L1 penalty on the filters between cells.

    Minimises Σₜ (λₜ − yₜ log λₜ) + ½ ridge ‖k‖² + strength · P(h), where P is ½‖h‖², ‖h‖₁ or the
    sum of each edge's ‖h‖. If `relaxed`, the selected weights are fitted again without P
    (Meinshausen, 2007), so that held-out data favour fewer false edges.
    """
    return _fit(Features.of(data), ridge, penalty, strength, relaxed and penalty != "ridge")


@population.method
def low_rank(data: Recording, rng: np.random.Generator, *, rank: Natural = 2) -> Network:
    """The coupled GLM, each stimulus filter a sum of `rank` products of time and space."""
    features = Features.of(data)
    penalties, start = choose(features, None, "ridge", None)
    ridges, columns = penalties.ridges(features), features.stimulus_columns
    if rank >= min(columns.shape) or start is None:
        return features.network(penalties.fit(features, features.likelihood, start).reported())
    # The filter's variance now falls on fewer parameters, so each is allowed more.
    ridges[:, columns] *= rank * (sum(columns.shape) - rank) / columns.size
    left, values, right = np.linalg.svd(start[:, columns], full_matrices=False)
    start[:, columns] = (left[:, :, :rank] * values[:, None, :rank]) @ right[:, :rank]
    constraints = [LowRank(columns, rank)] * features.cells
    return features.network(
        minimise(features.likelihood, ridges, constraints, start=start).reported()
    )


def _fit(
    features: Features,
    ridge: float | None,
    kind: Kind,
    strength: float | None,
    relaxed: bool = False,
) -> Network:
    penalties, start = choose(features, ridge, kind, strength, relaxed)
    fit = penalties.fit(features, features.likelihood, start)
    if relaxed:
        fit = refit(features, features.likelihood, penalties.ridge, fit.reported(), TOLERANCE)
    return features.network(fit.reported())
