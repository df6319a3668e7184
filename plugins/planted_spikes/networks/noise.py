"""Show a network Gaussian noise, and record what it does."""

import numpy as np

from planted_spikes.arrays import Floats, Integers
from planted_spikes.networks.model import Network
from planted_spikes.networks.recording import Recording
from planted_spikes.networks.sampling import autoregressive, respond, sample


def white_noise(
    network: Network, seconds: float, rng: np.random.Generator, correlation: float = 0.0
) -> Floats:
    """Gaussian frames of variance 1, white unless successive ones have a `correlation`."""
    frames = max(1, round(seconds / (network.bin_seconds * network.bins_per_frame)))
    return autoregressive(rng, (frames, network.filters.shape[2]), correlation)


def record(
    network: Network, seconds: float, rng: np.random.Generator, correlation: float = 0.0
) -> Recording:
    """The network's response to fresh noise."""
    stimulus = white_noise(network, seconds, rng, correlation)
    return Recording(
        stimulus,
        sample(network, stimulus, rng),
        bin_seconds=network.bin_seconds,
        lags=network.filters.shape[1],
        memory=network.coupling.shape[2],
    )


def respond_to_noise(
    network: Network, trials: int, frames: int, rng: np.random.Generator
) -> tuple[Floats, Integers]:
    """White noise (trials, frames, pixels) about the background, and spikes under it from rest."""
    _, lags, pixels = network.filters.shape
    stimuli = rng.standard_normal((trials, frames, pixels))
    # Blank gaps let one convolution serve all the trials.
    spaced = np.pad(stimuli, ((0, 0), (0, lags), (0, 0))).reshape(-1, pixels)
    drive = network.stimulus_drive(spaced + network.background).reshape(
        trials, -1, len(network.baselines)
    )
    return stimuli, respond(network, drive[:, : frames * network.bins_per_frame], rng)[0]
