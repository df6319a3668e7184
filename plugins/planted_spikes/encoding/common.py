"""A state-space GLM, which tells common input from coupling (Kulkarni and Paninski, 2007)."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from planted_spikes.arrays import Floats, Natural, Positive
from planted_spikes.encoding.features import Features
from planted_spikes.encoding.selection import WEAK, choose
from planted_spikes.encoding.task import population
from planted_spikes.glm.solver import Fit
from planted_spikes.networks.model import CommonInput, Network
from planted_spikes.networks.recording import Recording

_ROUNDS = 100
_GAIN = 0.02  # nats for each cell, below which a round has converged
_FIRST_TIMESCALE = 5.0  # bins


@dataclass(frozen=True, eq=False)
class _Input:
    """One hidden input: its loadings (cells,), timescale in bins, and posterior (bins,)."""

    loadings: Floats
    timescale: float
    means: Floats
    variances: Floats
    divergence: float = 0.0  # of the posterior from the prior

    def offset(self) -> Floats:
        """log E exp(c·z), (bins, cells)."""
        moments = np.array([self.means, self.variances / 2], np.float32)
        return moments.T @ np.array([self.loadings, self.loadings**2], np.float32)


@population.method(requires=["scipy.optimize", "planted_spikes.encoding.latent"])
def state_space(
    data: Recording,
    rng: np.random.Generator,
    *,
    inputs: Natural = 1,
    strength: Positive | None = None,
) -> Network:
    """The coupled GLM with hidden AR(1) inputs that all cells share, fitted by variational EM.

    log λᵢ = bᵢ + kᵢ·x + hᵢ·n + cᵢ·z. Each z has a Gaussian posterior with a tridiagonal precision.
    Coupling has a group L1 penalty of this `strength`: by default 2√spikes, the size of the pull
    that noise has on an absent edge. Held-out data cannot choose it, since false coupling predicts
    almost as well as the input that it stands for.
    """
    features = Features.of(data)
    likelihood, counts = features.likelihood, features.likelihood.counts
    penalties, start = choose(features, None, "ridge", np.inf)
    fit = penalties.fit(features, likelihood, start, _GAIN)
    strength = strength or 2 * np.sqrt(1 + likelihood.spikes.mean())
    penalties = replace(penalties, kind="group_l1", strength=strength)
    drive = likelihood.design.times(fit.weights.T)
    hidden = _first_guess(counts, np.exp(drive), inputs)
    bound, settled = -np.inf, False
    for step in range(_ROUNDS):
        for k in [*range(len(hidden))] * 2:
            rest = drive + sum(other.offset() for other in hidden if other is not hidden[k])
            hidden[k] = _improve(hidden[k], rest, counts)
        offset = np.sum([each.offset() for each in hidden], axis=0)
        fit = penalties.fit(features, likelihood.under(offset=offset), fit.weights, _GAIN)
        drive = likelihood.design.times(fit.weights.T)
        previous = bound
        bound = np.sum(counts * drive - np.exp(drive + offset), dtype=float)
        bound += sum(z.means @ counts @ z.loadings - z.divergence for z in hidden)
        bound -= penalties.value(features, fit.weights)
        if settled := step > 2 and abs(bound - previous) < _GAIN * features.cells:
            break
    weights = Fit(fit.weights, [settled and done for done in fit.converged], step + 1).reported()
    loadings = np.transpose([each.loadings for each in hidden])
    decays = np.exp([-1 / each.timescale for each in hidden])
    return replace(features.network(weights), common=CommonInput(loadings, decays))


def _first_guess(counts: Floats, expected: Floats, inputs: int) -> list[_Input]:
    """The leading directions in which the cells' residuals vary together."""
    edges = np.arange(0, len(counts), 2 * int(_FIRST_TIMESCALE))
    seen, due = np.add.reduceat(counts, edges), np.add.reduceat(expected, edges)
    excess = (seen - due).T @ (seen - due) / (due.T @ due + 1)
    np.fill_diagonal(excess, 0)
    values, vectors = np.linalg.eigh(excess.astype(float))
    loadings = (vectors * np.sqrt(values.clip(0.01, 1))).T[::-1][:inputs]
    prior = np.zeros(len(counts)), np.ones(len(counts))
    return [_Input(each, _FIRST_TIMESCALE, *prior) for each in loadings]


def _improve(z: _Input, drive: Floats, counts: Floats) -> _Input:
    """One step on an input's loadings, timescale and posterior, given the rest of the drive."""
    from planted_spikes.encoding.latent import smooth

    c = z.loadings
    expected = np.exp(drive + z.offset()).astype(float)
    precision = expected @ c**2
    pull = precision * z.means + (counts - expected) @ c

    # EM would barely move the timescale or the size, so the input is integrated out for these.
    def surprise(logs: Floats) -> float:
        return -float(smooth(precision, pull, np.exp(-np.exp(-logs[0])), np.exp(logs[1]))[2])

    here = np.log(z.timescale)
    bounds = [(max(here - 0.3, -1.0), min(here + 0.3, np.log(len(counts)))), (-0.3, 0.3)]
    found = scipy.optimize.minimize(surprise, [here, 0.0], bounds=bounds, options={"maxiter": 2})
    timescale, variance = np.exp(found.x)
    means, variances, evidence = smooth(precision, pull, np.exp(-1 / timescale), variance)
    divergence = pull @ means - precision @ (means**2 + variances) / 2 - evidence
    z = _Input(
        c * np.sqrt(variance),
        timescale,
        means / np.sqrt(variance),
        variances / variance,
        divergence,
    )

    c, m, v = z.loadings, z.means, z.variances
    moments = np.array([m, v, m * m, m * v, v * v]) @ np.exp(drive + z.offset())
    gradient = m @ counts - moments[0] - c * moments[1] - WEAK * c
    curvature = moments[1] + moments[2] + 2 * c * moments[3] + c**2 * moments[4] + WEAK
    return replace(z, loadings=c + (gradient / curvature).clip(-0.3, 0.3))
