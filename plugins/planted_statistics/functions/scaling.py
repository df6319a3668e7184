"""Standardised pairs for scikit-learn's estimators, and the way back to the data's units."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

import planted
from planted_statistics.functions.design import linear_model
from planted_statistics.functions.task import Model, Pairs
from planted_statistics.samples import Array, Units, centred, standardised

_TUNING_SAMPLES = 2000


@dataclass(frozen=True)
class Scaled:
    """Inputs and outputs with zero mean and unit variance."""

    inputs: Array
    outputs: Array
    units: Units
    level: float
    spread: float

    def linear(self, weights: Array) -> Model:
        """The linear model with these weights on the standardised inputs."""
        return linear_model(self.spread * weights / self.units.scale, self.units.centre, self.level)

    def model(self, predict: Callable[[Array], Array], slope: Array | None = None) -> Model:
        """The model that `predict` is in standard units."""
        return Model(
            lambda inputs: self.level + self.spread * predict(self.units(inputs)),
            None if slope is None else self.linear(slope).coefficients,
        )

    def tuned(
        self, estimator: Any, grid: Mapping[str, Sequence[float]], folds: int, rng: Generator
    ) -> Any:
        """`estimator` fitted with the best point of `grid`, judged on up to 2,000 samples.

        Each of the `folds` holds out a third of them. Absolute errors resist outliers.
        """
        from sklearn.model_selection import GridSearchCV

        rows = rng.permutation(len(self.inputs))[:_TUNING_SAMPLES]
        thirds = [np.arange(len(rows)) % 3 == fold for fold in range(folds)]
        search = GridSearchCV(
            estimator,
            grid,
            cv=[(rows[~held], rows[held]) for held in thirds],
            scoring="neg_mean_absolute_error",
            error_score="raise",
        ).fit(self.inputs, self.outputs)
        planted.note(**{f"chosen_{name}": value for name, value in search.best_params_.items()})
        return search.best_estimator_


def scaled(data: Pairs) -> Scaled:
    """`data` in standard units. Constant outputs have a `spread` of zero."""
    inputs, units = standardised(data.inputs)
    outputs, level = centred(data.outputs)
    spread = float(outputs.std())
    return Scaled(inputs, outputs / (spread or 1.0), units, float(level), spread)
