"""The task: find the stimulus directions that a neuron responds to."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import planted
from planted_receptive_fields.recording import Array, Filters, Recording, Repeats


@dataclass(frozen=True)
class Cell:
    """What an estimate is scored against: held-out stimuli, and the cell's response to them.

    For a model cell, `response` is the expected count and `filters` are the planted ones. For
    a real cell, it is the recorded count and there are no filters.
    """

    stimuli: Array
    response: Array
    filters: Filters | None = None
    repeats: Repeats | None = None

    def __post_init__(self) -> None:
        if self.response.min() == self.response.max():
            raise ValueError("the cell is silent, or never varies, during the held-out stimuli")


receptive_field = planted.Task[Recording, Cell, Filters](
    "receptive_field",
    "Find the stimulus filters that drive a neuron's spikes.",
    requires=["scipy.fft", "scipy.linalg", "scipy.special"],
)


@receptive_field.check
def well_formed(estimate: Filters, data: Recording) -> None:
    """An estimate is an array of finite, non-zero filters, (dimensions, features)."""
    filters, features = np.asarray(estimate), data.stimuli.shape[1]
    rows = data.dimensions or (max(len(filters), 1) if filters.ndim == 2 else 1)
    if filters.shape != (rows, features):
        raise ValueError(f"the filters must have shape {(rows, features)}, not {filters.shape}")
    if filters.dtype.kind not in "biuf" or not np.isfinite(filters).all():
        raise ValueError("the filters must be finite real numbers")
    if not filters.any(axis=1).all():
        raise ValueError("a filter is all zeros, so it has no direction")


@receptive_field.estimator
def fit_estimator(estimator: Any, data: Recording) -> Filters:
    """Fit counts to stimuli, and take a linear model's `coef_` or a projection's `components_`."""
    estimator.fit(data.stimuli, data.spikes)
    weights = estimator.coef_ if hasattr(estimator, "coef_") else estimator.components_
    filters = np.atleast_2d(np.asarray(weights, dtype=np.float64))
    require_at_most(len(filters), data, type(estimator).__name__)
    return filters[: data.dimensions]


def require_at_most(limit: int, data: Recording, method: str) -> None:
    """Skip a method that finds at most `limit` filters, if more are asked for."""
    if (data.dimensions or 1) > limit:
        found = "one filter" if limit == 1 else f"at most {limit} filters"
        raise planted.NotApplicable(f"{method} finds {found}, not {data.dimensions}")
