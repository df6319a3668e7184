"""A GLM whose link function is fitted too."""

from dataclasses import replace

import numpy as np

from planted_spikes.arrays import Floats, Positive
from planted_spikes.encoding.features import Features
from planted_spikes.encoding.selection import choose
from planted_spikes.encoding.task import population
from planted_spikes.glm.design import Design
from planted_spikes.glm.likelihood import Likelihood
from planted_spikes.glm.link import Link
from planted_spikes.glm.solver import Fit, minimise
from planted_spikes.networks.model import Network
from planted_spikes.networks.recording import Recording

_KNOTS = 16
_ROUNDS = 30
_GAIN = 0.5  # nats for each cell, below which a round has converged
_KINKED = 0.05  # nats; the kinks of the link blur a finer optimum


@population.method
def fitted_link(
    data: Recording, rng: np.random.Generator, *, stiffness: Positive = 100.0
) -> Network:
    """The coupled GLM with each cell's link fitted as a spline, by turns with its filters.

    log f(u) = a + b·u + Σₖ cₖ (u − uₖ)₊, with the penalty ½ stiffness ‖c‖², which pulls f towards
    the exponential. Each half of a round is a Poisson regression.
    """
    features = Features.of(data)
    penalties, start = choose(features, None, "group_l1", None)
    likelihood, everyone = features.likelihood, np.arange(features.cells)
    fit = penalties.fit(features, likelihood, start, _KINKED)
    drive = likelihood.design.times(fit.weights.T)
    knots = np.array([_knots(u, y) for u, y in zip(drive.T, likelihood.counts.T, strict=True)])
    loss, settled = np.inf, False
    for _ in range(_ROUNDS):
        drive = likelihood.design.times(fit.weights.T)
        splines = zip(drive.T, likelihood.counts.T, knots, strict=True)
        link = Link(knots, np.array([_spline(*spline, stiffness) for spline in splines]))
        # A steeper link on a smaller drive is the same model, and would evade the penalties.
        slopes = (likelihood.counts * link(drive)[1]).sum(axis=0)
        scale = ((slopes + 1) / (likelihood.spikes + 1)).clip(0.5, 2)[:, None]
        knots = knots * scale
        link = Link(knots, link.log_counts)
        linked = likelihood.under(link=link)
        fit = penalties.fit(features, linked, fit.weights * scale, _KINKED)
        previous, loss = loss, linked.evaluate(fit.weights, everyone)[0].sum()
        loss += penalties.value(features, fit.weights)
        if settled := previous - loss < _GAIN * features.cells:
            break
    weights = Fit(fit.weights, [settled and done for done in fit.converged], fit.steps).reported()
    return replace(features.network(weights), link=link)


def _knots(drive: Floats, counts: Floats) -> Floats:
    """Even knots over the drives at which the cell fires."""
    low, high = np.quantile(drive[counts > 0] if counts.any() else drive, [0.002, 0.998])
    return np.linspace(low - 0.5, high + 0.5, _KNOTS, dtype=float)


def _spline(drive: Floats, counts: Floats, knots: Floats, stiffness: float) -> Floats:
    """The log counts at the knots that best explain one cell's counts."""
    if not counts.any():
        return knots

    def hinges(u: Floats) -> Design:
        centred = u[:, None] - knots[:-1].astype(u.dtype)
        centred[:, 1:] = centred[:, 1:].clip(0)
        return Design.of(centred)

    likelihood = Likelihood(hinges(drive), counts[:, None], offset=drive[:, None])
    ridge = np.r_[0.0, 1.0, np.full(_KNOTS - 2, stiffness)][None]
    weights = minimise(likelihood, ridge, start=np.zeros_like(ridge), tolerance=_KINKED).weights
    return knots + hinges(knots).times(weights.T)[:, 0]
