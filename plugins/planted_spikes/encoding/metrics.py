"""How well a network predicts spikes. All of these apply to real data, except `psth_r2`."""

from collections.abc import Callable

import numpy as np

from planted_spikes.arrays import Floats
from planted_spikes.encoding.predictions import free_run, gain_per_spike, given_the_others
from planted_spikes.encoding.statistics import Statistics
from planted_spikes.encoding.task import Truth, population
from planted_spikes.networks.model import Network, spike_drive
from planted_spikes.networks.sampling import RunawayError

_SINGLE_TRIAL_BINS = 10_000


@population.metric(better="higher")
def bits_per_spike(estimate: Network, truth: Truth) -> float | None:
    """Held-out log likelihood per spike, in bits over that of a steady rate."""
    test = truth.held_out
    log_counts = estimate.log_counts(test.stimulus, test.spikes)
    return gain_per_spike(log_counts, np.exp(log_counts), test.spikes)


@population.metric(better=None)
def training_loss(estimate: Network, truth: Truth) -> float:
    """Σ (λ − y log λ) on the training data, in nats per cell: equal for solvers that agree."""
    log_counts = estimate.log_counts(truth.training.stimulus, truth.training.spikes)
    return float(np.sum(np.exp(log_counts) - truth.training.spikes * log_counts, axis=0).mean())


@population.metric(better="higher")
def single_trial_bits(estimate: Network, truth: Truth) -> float | None:
    """Bits per spike in predicting one cell's held-out train from the stimulus and the others."""
    if free_run(estimate, truth) is None:
        return None
    trial = truth.held_out.between(0, -(-_SINGLE_TRIAL_BINS // truth.held_out.bins_per_frame))
    try:
        log_counts, counts = given_the_others(estimate, trial, np.random.default_rng(truth.seed))
    except RunawayError:
        return None
    return gain_per_spike(log_counts, counts, trial.spikes)


@population.metric(better=None)
def drive_ratio(estimate: Network, truth: Truth) -> float | None:
    """Deviation of the drive from other cells over that of the drive from the stimulus."""
    network = spike_drive(estimate.between_cells, truth.held_out.spikes).std(axis=0).mean()
    stimulus = estimate.stimulus_drive(truth.held_out.stimulus).std(axis=0).mean()
    return float(network / stimulus) if stimulus > 1e-9 else None


@population.metric(better="lower")
def runaway(estimate: Network, truth: Truth) -> float:
    """1 if the fitted network runs away when simulated, which leaves its simulations unscored."""
    return float(free_run(estimate, truth) is None)


@population.metric(better="higher")
def psth_r2(estimate: Network, truth: Truth) -> float | None:
    """Variance of the mean response to a repeated stimulus that the fitted network explains."""
    if truth.statistics.psth is None:
        return None
    return _reproduced(estimate, truth, lambda each: np.asarray(each.psth), about_mean=True)


@population.metric(better="higher")
def pair_r2(estimate: Network, truth: Truth) -> float | None:
    """Share of the cross-correlograms between cells that the fitted network reproduces."""
    between = ~np.eye(len(estimate.baselines), dtype=bool)
    return _reproduced(estimate, truth, lambda each: each.pairs[:, between])


@population.metric(better="higher")
def triplet_r2(estimate: Network, truth: Truth) -> float | None:
    """Share of the excess coincidences of three cells that the fitted network reproduces."""
    return _reproduced(estimate, truth, lambda each: each.triplets)


def _reproduced(
    estimate: Network, truth: Truth, part: Callable[[Statistics], Floats], about_mean: bool = False
) -> float | None:
    """R² of one `part` of the statistics, less the noise of simulating them.

    Left in, that noise would count most against the models that rightly vary from trial to trial.
    """
    if (ours := free_run(estimate, truth)) is None:
        return None
    theirs = part(truth.statistics)
    # A cell that the model silences predicts no correlation; one that was silent has none.
    known = np.isfinite(theirs)
    our_noise, their_noise = (
        np.nansum(part(each.noise)[known] ** 2) if each.noise else 0.0
        for each in (ours, truth.statistics)
    )
    centred = theirs - theirs.mean(axis=0) if about_mean else theirs
    variance = np.sum(centred[known] ** 2) - their_noise
    error = np.sum((np.nan_to_num(part(ours)) - theirs)[known] ** 2) - our_noise - their_noise
    return float(1 - error / variance) if variance > their_noise else None
