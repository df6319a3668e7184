"""A user's own recording."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import planted
from planted_spikes.arrays import Fraction, Natural, Positive
from planted_spikes.encoding.statistics import Statistics, correlations
from planted_spikes.encoding.task import Truth, population
from planted_spikes.networks.files import read_recording
from planted_spikes.networks.recording import Recording


@population.simulator(requires=["scipy.io"])
def recording(
    rng: np.random.Generator,
    *,
    stimulus: Path,
    frame_seconds: Positive,
    counts: Path | None = None,
    times: Path | None = None,
    stimulus_key: str | None = None,
    spikes_key: str | None = None,
    bins_per_frame: Natural = 4,
    blocks: Natural = 10,
    held_out: Fraction = 0.2,
    lags: Natural = 12,
    memory: Natural = 40,
    stimulus_bumps: Natural = 6,
    history_bumps: Natural = 5,
) -> planted.Problem[Recording, Truth]:
    """Your own stimulus with spike counts or times, scored on the end of each block."""
    keys = stimulus_key, spikes_key
    whole = replace(
        read_recording(stimulus, counts, times, frame_seconds, bins_per_frame, keys),
        lags=lags,
        memory=memory,
        stimulus_bumps=stimulus_bumps,
        history_bumps=history_bumps,
    )
    training, test = whole.split_block(blocks, held_out)
    statistics = Statistics(*correlations(test.spikes[None]))
    truth = Truth(training, test, test.stimulus, statistics, int(rng.integers(2**32)))
    return planted.Problem(training, truth, unit="a block of the recording")
