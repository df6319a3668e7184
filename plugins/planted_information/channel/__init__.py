"""The task `information_rate`."""

from planted_information.channel import picture
from planted_information.channel.bounds import reconstruction, repeats
from planted_information.channel.files import recorded_signals
from planted_information.channel.metrics import bias, error, value
from planted_information.channel.peers import scipy_coherence, statsmodels_autoregressive
from planted_information.channel.references import independence, oracle
from planted_information.channel.simulators import multichannel, single_channel
from planted_information.channel.spectral import coherence, fourier, fourier_2d, snr
from planted_information.channel.task import Signals, information_rate
from planted_information.channel.temporal import autoregressive, windowed

__all__ = [
    "Signals",
    "autoregressive",
    "bias",
    "coherence",
    "error",
    "fourier",
    "fourier_2d",
    "independence",
    "information_rate",
    "multichannel",
    "oracle",
    "picture",
    "reconstruction",
    "recorded_signals",
    "repeats",
    "scipy_coherence",
    "single_channel",
    "snr",
    "statsmodels_autoregressive",
    "value",
    "windowed",
]
