"""Receptive fields: which stimulus directions drive a neuron, under noise and natural stimuli."""

from planted_receptive_fields.annealing import histogram_mid
from planted_receptive_fields.bits import (
    information_along,
    information_per_spike,
    nonlinearity,
)
from planted_receptive_fields.files import cell_under_stimuli, recorded_cell
from planted_receptive_fields.glm import logistic, poisson_glm
from planted_receptive_fields.informative import mid
from planted_receptive_fields.metrics import (
    bits_per_spike,
    dimension_error,
    explained,
    information,
    nonlinearity_error,
    overlap,
)
from planted_receptive_fields.peers import pyret_sta, pyret_stc
from planted_receptive_fields.picture import filters_and_nonlinearities
from planted_receptive_fields.recording import Recording, Repeats, lagged
from planted_receptive_fields.references import chance, planted_filters
from planted_receptive_fields.search import one_pass, random_directions, random_search
from planted_receptive_fields.simulators import model_cell
from planted_receptive_fields.spike_triggered import (
    decorrelated_sta,
    istac,
    significant_dimensions,
    sta,
    stc,
)
from planted_receptive_fields.task import Cell, receptive_field

__all__ = [
    "Cell",
    "Recording",
    "Repeats",
    "bits_per_spike",
    "cell_under_stimuli",
    "chance",
    "decorrelated_sta",
    "dimension_error",
    "explained",
    "filters_and_nonlinearities",
    "histogram_mid",
    "information",
    "information_along",
    "information_per_spike",
    "istac",
    "lagged",
    "logistic",
    "mid",
    "model_cell",
    "nonlinearity",
    "nonlinearity_error",
    "one_pass",
    "overlap",
    "planted_filters",
    "poisson_glm",
    "pyret_sta",
    "pyret_stc",
    "random_directions",
    "random_search",
    "receptive_field",
    "recorded_cell",
    "significant_dimensions",
    "sta",
    "stc",
]
