"""Least squares and its variants, with the variances of their coefficients."""

from typing import Annotated, Literal

import numpy as np
import scipy
from annotated_types import Ge
from numpy.random import Generator

import planted
from planted_statistics.functions.design import Design, decompose, with_variances
from planted_statistics.functions.shrinkage import shrunk
from planted_statistics.functions.task import Model, Pairs, regression
from planted_statistics.samples import EPSILON, Array, as_rows, standardised

_LONGEST_HISTORY = 20


@regression.method(requires=["scipy.special"])
def least_squares(
    data: Pairs, rng: Generator, *, variances: Literal["classical", "sandwich"] = "classical"
) -> Model:
    """Least squares, with the variances of its coefficients and Student's intervals.

    α = (XᵀX)⁻¹Xᵀy and var α = σ̂²(XᵀX)⁻¹, where σ̂² = ‖Ry‖²/tr R and R = I − X(XᵀX)⁻¹Xᵀ. The
    `sandwich` (HC3: MacKinnon and White, 1985) also holds for unequal noise. Coefficients that
    the data leave open get the shortest solution, and an infinite variance.
    """
    return _with_intervals(decompose(data.inputs, data.outputs), variances == "sandwich")


@regression.method(requires=["scipy.special"])
def weighted_least_squares(data: Pairs, rng: Generator) -> Model:
    """Least squares weighted by the inverse noise variances, given or else estimated.

    α = (XᵀΩX)⁻¹XᵀΩy. Unknown log variances are fitted to the log squared residuals as a linear
    function of the inputs (Harvey, 1976), by ridge. That model may be wrong, so the intervals
    then come from the sandwich.
    """
    if data.variances is not None:
        return _with_intervals(decompose(data.inputs, data.outputs, 1 / data.variances), False)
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
    return _with_intervals(design, True)


@regression.method(requires=["scipy.special", "scipy.signal"])
def autoregressive(
    data: Pairs, rng: Generator, *, order: Annotated[int, Ge(0)] | None = None
) -> Model:
    """A linear model of the inputs and the last `order` outputs; BIC chooses up to 20 if unset.

    yₘ = α₀ + xₘᵀα + Σₜ βₜyₘ₋ₜ, by least squares on consecutive rows. It predicts from the inputs
    alone, starting at the mean output.
    """
    samples, features = data.inputs.shape
    order = _best_order(data) if order is None else order
    if order and samples - order <= features + order + 1:
        raise planted.NotApplicable(f"{samples} samples are too few for a history of {order}")
    design = decompose(_with_history(data, order), data.outputs[order:])
    fit = _with_intervals(design, False)
    assert fit.coefficients is not None
    history, level = fit.coefficients[features:], design.level
    planted.note(chosen_order=order)

    def predict(inputs: Array) -> Array:
        rows = as_rows(inputs, features)
        drive = fit.predict(np.column_stack([rows, np.full((len(rows), order), level)])) - level
        return np.asarray(level + scipy.signal.lfilter([1.0], np.r_[1, -history], drive))

    return Model(
        predict,
        fit.coefficients[:features],
        variances=None if fit.variances is None else fit.variances[:features],
        intervals=None if fit.intervals is None else fit.intervals[:features],
        history=history,
    )


def _with_history(data: Pairs, order: int) -> Array:
    past = [data.outputs[order - lag : -lag] for lag in range(1, order + 1)]
    return np.column_stack([data.inputs[order:], *past])


def _best_order(data: Pairs) -> int:
    samples, features = data.inputs.shape
    longest = min(_LONGEST_HISTORY, (samples - features - 1) // 10)
    if longest < 1:
        return 0
    table, _ = standardised(np.column_stack([_with_history(data, longest), data.outputs[longest:]]))
    # The models are nested, so one QR factor holds the residual sums of all orders.
    squares = np.asarray(np.linalg.qr(table, mode="r"))[features:, -1] ** 2
    rows = len(table)
    sums = np.cumsum(squares[::-1])[::-1] + EPSILON * rows
    return int(np.argmin(rows * np.log(sums) + np.log(rows) * np.arange(longest + 1)))


def _freedom(design: Design) -> int:
    """tr R"""
    return len(design.inputs) - len(design.singular) - 1


def _with_intervals(design: Design, sandwich: bool) -> Model:
    model, freedom = design.model(), _freedom(design)
    if freedom <= 0:
        return model
    root = design.axes / design.singular  # Its square is (XᵀX)⁻¹.
    if sandwich:
        left = design.left()
        scores = left * (design.residuals / design.unexplained(left))[:, None]
        variances = np.sum((scores @ root.T) ** 2, axis=0)
    else:
        variances = np.sum(root**2, axis=1) * (design.residuals @ design.residuals) / freedom
    determined = np.sum(design.axes**2, axis=1) > 1 - 1e-8
    variances = np.where(determined, variances / design.units.scale**2, np.inf)
    return with_variances(model, variances, freedom)
