"""Least squares and its variants, with the variances of their coefficients."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from planted_statistics.functions.design import Design, decompose, with_variances
from planted_statistics.functions.shrinkage import shrunk
from planted_statistics.functions.task import Model, Pairs, regression


@regression.method(requires=["scipy.special"])
def least_squares(
    data: Pairs, rng: Generator, *, variances: Literal["classical", "sandwich"] = "classical"
) -> Model:
    """Least squares, with the variances of its coefficients and Student's intervals.

    α = (XᵀX)⁻¹Xᵀy and var α = σ̂²(XᵀX)⁻¹, where σ̂² = ‖Ry‖²/tr R and R = I − X(XᵀX)⁻¹Xᵀ. The
    `sandwich` (HC3: MacKinnon and White, 1985) also holds for unequal noise. Coefficients that
    the data leave open get the shortest solution, and an infinite variance.
    """
    return with_intervals(decompose(data.inputs, data.outputs), variances == "sandwich")


@regression.method(requires=["scipy.special"])
def weighted_least_squares(data: Pairs, rng: Generator) -> Model:
    """Least squares weighted by the inverse noise variances, given or else estimated.

    α = (XᵀΩX)⁻¹XᵀΩy. Unknown log variances are fitted to the log squared residuals as a linear
    function of the inputs (Harvey, 1976), by ridge. That model may be wrong, so the intervals
    then come from the sandwich.
    """
    if data.variances is not None:
        return with_intervals(decompose(data.inputs, data.outputs, 1 / data.variances), False)
    design = decompose(data.inputs, data.outputs)
    for _ in range(2):  # The second round has residuals that the noisiest samples did not spoil.
        squares = design.residuals**2 / design.unexplained(design.left()) / design.weights
        if _freedom(design) == 0 or not squares.any():
            break
        # The floor keeps a residual that is nearly zero by chance from ruling the logarithms.
        logs = np.log(squares + 1e-3 * np.median(squares[squares > 0]))
        fitted = shrunk(decompose(data.inputs, logs), "gcv").predict(data.inputs)
        weights = np.exp(-np.clip(fitted - fitted.mean(), -10, 10))
        design = decompose(data.inputs, data.outputs, weights)
    return with_intervals(design, True)


def _freedom(design: Design) -> int:
    """tr R"""
    return len(design.inputs) - len(design.singular) - 1


def with_intervals(design: Design, sandwich: bool) -> Model:
    """The least-squares model, with variances if any degrees of freedom are left."""
    model, freedom = design.model(), _freedom(design)
    if freedom <= 0:
        return model
    axes = design.axes()
    root = axes / design.singular  # Its square is (XᵀX)⁻¹.
    if sandwich:
        left = design.left()
        scores = left * (design.residuals / design.unexplained(left))[:, None]
        variances = np.sum((scores @ root.T) ** 2, axis=0)
    else:
        variances = np.sum(root**2, axis=1) * (design.residuals @ design.residuals) / freedom
    determined = np.sum(axes**2, axis=1) > 1 - 1e-8
    variances = np.where(determined, variances / design.units.scale**2, np.inf)
    return with_variances(model, variances, freedom)
