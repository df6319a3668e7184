"""The `point_process` task."""

from planted_spikes.trains.files import recorded_trains
from planted_spikes.trains.metrics import (
    autocorrelogram_error,
    fano,
    fano_error,
    interval_correlation,
    interval_correlation_error,
    interval_error,
    rate_error,
)
from planted_spikes.trains.models import dead_time_poisson, steady_poisson, varying_poisson
from planted_spikes.trains.peers import adaptivekde_kernel, adaptivekde_psth
from planted_spikes.trains.picture import curves
from planted_spikes.trains.references import chance, true_process
from planted_spikes.trains.simulators import homogeneous, inhomogeneous, refractory
from planted_spikes.trains.smoothing import kernel, psth
from planted_spikes.trains.task import Description, Trains, point_process, well_formed

__all__ = [
    "Description",
    "Trains",
    "adaptivekde_kernel",
    "adaptivekde_psth",
    "autocorrelogram_error",
    "chance",
    "curves",
    "dead_time_poisson",
    "fano",
    "fano_error",
    "homogeneous",
    "inhomogeneous",
    "interval_correlation",
    "interval_correlation_error",
    "interval_error",
    "kernel",
    "point_process",
    "psth",
    "rate_error",
    "recorded_trains",
    "refractory",
    "steady_poisson",
    "true_process",
    "varying_poisson",
    "well_formed",
]
