"""The `population` task."""

from planted_spikes.encoding.common import state_space
from planted_spikes.encoding.files import recording
from planted_spikes.encoding.glms import coupled, lnp, low_rank, uncoupled
from planted_spikes.encoding.metrics import (
    bits_per_spike,
    connectivity_auc,
    coupling_error,
    drive_ratio,
    edge_precision,
    edge_recall,
    false_coupling,
    field_width,
    filter_match,
    pair_r2,
    psth_r2,
    runaway,
    single_trial_bits,
    training_loss,
    triplet_r2,
)
from planted_spikes.encoding.peers import glum_glm, nemos_glm, sklearn_glm
from planted_spikes.encoding.picture import network_picture
from planted_spikes.encoding.references import chance, true_model
from planted_spikes.encoding.semiparametric import fitted_link
from planted_spikes.encoding.simulators import common_input, mosaic
from planted_spikes.encoding.task import Truth, fit_estimator, population, well_formed

__all__ = [
    "Truth",
    "bits_per_spike",
    "chance",
    "common_input",
    "connectivity_auc",
    "coupled",
    "coupling_error",
    "drive_ratio",
    "edge_precision",
    "edge_recall",
    "false_coupling",
    "field_width",
    "filter_match",
    "fit_estimator",
    "fitted_link",
    "glum_glm",
    "lnp",
    "low_rank",
    "mosaic",
    "nemos_glm",
    "network_picture",
    "pair_r2",
    "population",
    "psth_r2",
    "recording",
    "runaway",
    "single_trial_bits",
    "sklearn_glm",
    "state_space",
    "training_loss",
    "triplet_r2",
    "true_model",
    "uncoupled",
    "well_formed",
]
