"""A stretch of the stimulus and its reconstruction."""

import numpy as np

import planted
from planted_spikes.arrays import Floats
from planted_spikes.decoders.task import Message, Truth, decoding

_FRAMES = 100


@decoding.picture
def reconstruction(
    estimate: Floats, problem: planted.Problem[Message, Truth]
) -> list[planted.Curves]:
    """The first pixel over the first frames."""
    training = problem.data.training
    ours, theirs = estimate[:_FRAMES, 0], problem.truth.stimulus[:_FRAMES, 0]
    times = np.arange(len(ours)) * training.bins_per_frame * training.bin_seconds
    return [planted.Curves("The first pixel", times, ours, theirs, "time (s)", "stimulus")]
