"""A user's own recording."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import planted
from planted_spikes.arrays import Fraction, Natural, Positive
from planted_spikes.decoders.task import Message, Truth, decoding
from planted_spikes.networks.files import read_recording


@decoding.simulator(requires=["scipy.io"])
def recorded_message(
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
) -> planted.Problem[Message, Truth]:
    """Your own stimulus with spike counts or times; the end of each block is decoded."""
    keys = stimulus_key, spikes_key
    whole = read_recording(stimulus, counts, times, frame_seconds, bins_per_frame, keys)
    training, test = replace(whole, lags=lags, memory=memory).split_block(blocks, held_out)
    message = Message(training, test.spikes)
    return planted.Problem(message, Truth(test.stimulus), unit="a block of the recording")
