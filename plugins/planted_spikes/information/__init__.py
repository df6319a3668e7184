"""The `stimulus_information` task."""

from planted_spikes.information.estimators import hit_and_run, laplace, linear_bound
from planted_spikes.information.importance import importance_sample
from planted_spikes.information.metrics import (
    bits,
    effective_draws,
    error,
    ratio,
    response_error,
    truth_error,
)
from planted_spikes.information.picture import against_truth
from planted_spikes.information.references import chance, importance_sampled
from planted_spikes.information.simulators import mosaic_responses, sparse_cell
from planted_spikes.information.task import Responses, Truth, stimulus_information, well_formed

__all__ = [
    "Responses",
    "Truth",
    "against_truth",
    "bits",
    "chance",
    "effective_draws",
    "error",
    "hit_and_run",
    "importance_sample",
    "importance_sampled",
    "laplace",
    "linear_bound",
    "mosaic_responses",
    "ratio",
    "response_error",
    "sparse_cell",
    "stimulus_information",
    "truth_error",
    "well_formed",
]
