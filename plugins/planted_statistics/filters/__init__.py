"""The `tracking` task."""

from planted_statistics.filters.files import recorded_stream
from planted_statistics.filters.forgetting import rls, rls_printed, static_ridge
from planted_statistics.filters.metrics import error, prediction_error, recovery
from planted_statistics.filters.peers import filterpy_kalman, padasip_rls
from planted_statistics.filters.picture import first_weight
from planted_statistics.filters.references import chance, ideal
from planted_statistics.filters.simulators import drifting, jumping
from planted_statistics.filters.state_space import kalman
from planted_statistics.filters.task import (
    Policy,
    Stream,
    System,
    Track,
    finite,
    follow,
    play,
    tracking,
)

__all__ = [
    "Policy",
    "Stream",
    "System",
    "Track",
    "chance",
    "drifting",
    "error",
    "filterpy_kalman",
    "finite",
    "first_weight",
    "follow",
    "ideal",
    "jumping",
    "kalman",
    "padasip_rls",
    "play",
    "prediction_error",
    "recorded_stream",
    "recovery",
    "rls",
    "rls_printed",
    "static_ridge",
    "tracking",
]
