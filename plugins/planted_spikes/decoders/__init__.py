"""The `decoding` task."""

from planted_spikes.decoders.bayesian import map_coupled, map_lnp, map_uncoupled, most_probable
from planted_spikes.decoders.files import recorded_message
from planted_spikes.decoders.metrics import error, r2
from planted_spikes.decoders.picture import reconstruction
from planted_spikes.decoders.references import chance, true_model
from planted_spikes.decoders.regression import linear
from planted_spikes.decoders.simulators import flicker
from planted_spikes.decoders.task import Message, Truth, decoding, fit_estimator, well_formed

__all__ = [
    "Message",
    "Truth",
    "chance",
    "decoding",
    "error",
    "fit_estimator",
    "flicker",
    "linear",
    "map_coupled",
    "map_lnp",
    "map_uncoupled",
    "most_probable",
    "r2",
    "reconstruction",
    "recorded_message",
    "true_model",
    "well_formed",
]
