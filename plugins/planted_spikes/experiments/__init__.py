"""The `design` task."""

from planted_spikes.experiments.metrics import (
    error,
    history_error,
    late_error,
    spikes_to_10,
    spikes_to_20,
    spikes_to_45,
    step_seconds,
    trials_to_10,
    trials_to_20,
    trials_to_45,
)
from planted_spikes.experiments.picture import learning
from planted_spikes.experiments.policies import independent, infomax, infomax_eigh, infomax_rank_one
from planted_spikes.experiments.references import chance, cramer_rao
from planted_spikes.experiments.simulators import gabor_cell
from planted_spikes.experiments.task import Cell, Experiment, Policy, Setup, design, play

__all__ = [
    "Cell",
    "Experiment",
    "Policy",
    "Setup",
    "chance",
    "cramer_rao",
    "design",
    "error",
    "gabor_cell",
    "history_error",
    "independent",
    "infomax",
    "infomax_eigh",
    "infomax_rank_one",
    "late_error",
    "learning",
    "play",
    "spikes_to_10",
    "spikes_to_20",
    "spikes_to_45",
    "step_seconds",
    "trials_to_10",
    "trials_to_20",
    "trials_to_45",
]
