"""A linear model that also weighs its own past outputs."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import scipy
from annotated_types import Ge
from numpy.random import Generator

import planted
from planted_statistics.functions.design import decompose, linear_model
from planted_statistics.functions.ordinary import with_intervals
from planted_statistics.functions.task import Model, Pairs, regression
from planted_statistics.samples import EPSILON, Array, standardised

Order = Annotated[int, Ge(0)]

_LONGEST_HISTORY = 20


@regression.method(requires=["scipy.special", "scipy.signal"])
def autoregressive(data: Pairs, rng: Generator, *, order: Order | None = None) -> Model:
    """A linear model of the inputs and the last `order` outputs; BIC chooses up to 20 if unset.

    yₘ = α₀ + xₘᵀα + Σₜ βₜyₘ₋ₜ, by least squares on consecutive rows. It predicts from the inputs
    alone, starting at the mean output.
    """
    samples, features = data.inputs.shape
    order = _best_order(data) if order is None else order
    if order and samples - order <= features + order + 1:
        raise planted.NotApplicable(f"{samples} samples are too few for a history of {order}")
    design = decompose(_with_history(data, order), data.outputs[order:])
    fit = with_intervals(design, False)
    assert fit.coefficients is not None
    planted.note(chosen_order=order)
    weights, history = np.split(fit.coefficients, [features])
    centre, past = np.split(design.units.centre, [features])
    drive = replace(
        linear_model(weights, centre, design.level + float(history @ (design.level - past))),
        variances=None if fit.variances is None else fit.variances[:features],
        intervals=None if fit.intervals is None else fit.intervals[:features],
    )
    return fed_back(drive, history, design.level)


def fed_back(drive: Model, history: Array, level: float) -> Model:
    """yₘ = drive(xₘ) + Σₜ βₜ(yₘ₋ₜ − level), starting at that level."""

    def predict(inputs: Array) -> Array:
        current = drive.predict(inputs) - level
        return np.asarray(level + scipy.signal.lfilter([1.0], np.r_[1, -history], current))

    return replace(drive, predict=predict, history=history)


def longest_history(data: Pairs) -> int:
    """The highest order that BIC considers: each takes ten spare samples."""
    samples, features = data.inputs.shape
    return int(np.clip((samples - features - 1) // 10, 0, _LONGEST_HISTORY))


def _with_history(data: Pairs, order: int) -> Array:
    past = [data.outputs[order - lag : -lag] for lag in range(1, order + 1)]
    return np.column_stack([data.inputs[order:], *past])


def _best_order(data: Pairs) -> int:
    features, longest = data.inputs.shape[1], longest_history(data)
    if longest == 0:
        return 0
    table, _ = standardised(np.column_stack([_with_history(data, longest), data.outputs[longest:]]))
    # The models are nested, so one QR factor holds the residual sums of all orders.
    squares = np.asarray(np.linalg.qr(table, mode="r"))[features:, -1] ** 2
    rows = len(table)
    sums = np.cumsum(squares[::-1])[::-1] + EPSILON * rows
    return int(np.argmin(rows * np.log(sums) + np.log(rows) * np.arange(longest + 1)))
