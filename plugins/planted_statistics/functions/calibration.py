"""A linear filter, followed by a nonlinearity that LOWESS finds."""

from typing import Annotated

import numpy as np
from annotated_types import Ge
from numpy.random import Generator

import planted
from planted_statistics.functions.design import decompose
from planted_statistics.functions.shrinkage import shrunk
from planted_statistics.functions.task import Model, Pairs, regression
from planted_statistics.samples import Array, Fraction, require_samples

Passes = Annotated[int, Ge(0)]

_SPANS = (0.8, 0.4, 0.2, 0.1, 0.05)
_KNOTS = 50


@regression.method
def linear_lowess(
    data: Pairs, rng: Generator, *, span: Fraction | None = None, passes: Passes = 2
) -> Model:
    """Ridge regression, then a robust LOWESS curve of the outputs against its predictions.

    y = f(α₀ + xᵀα). `span` is the share of the samples in each local line, cross-validated if
    unset, and `passes` is how often outliers are weighted down. Beyond the data f is flat.
    """
    linear, drive = linear_stage(data)
    if span is None:
        span = _best_span(drive, data.outputs, rng)
        planted.note(chosen_span=span)
    return cascade(linear, drive, *lowess(drive, data.outputs, span, passes))


def linear_stage(data: Pairs) -> tuple[Model, Array]:
    """The filter, and its output for each sample."""
    require_samples(data.inputs, 4)
    linear = shrunk(decompose(data.inputs, data.outputs), "gcv")
    return linear, linear.predict(data.inputs)


def cascade(linear: Model, drive: Array, knots: Array, curve: Array) -> Model:
    """The filter followed by the curve through the knots."""
    assert linear.coefficients is not None
    deviations = drive - drive.mean()
    fitted = np.interp(drive, knots, curve)
    slope = deviations @ (fitted - fitted.mean()) / (deviations @ deviations or 1.0)
    return Model(
        lambda inputs: np.interp(linear.predict(inputs), knots, curve), slope * linear.coefficients
    )


def lowess(x: Array, y: Array, span: float, passes: int = 2) -> tuple[Array, Array]:
    """Knots, and the robust locally weighted line's value at each (Cleveland, 1979).

    Each line is fitted to the nearest `span` of the points, with tricube weights in distance
    and bisquare weights in the last pass's residuals. At most 100 knots keep the cost linear.
    """
    order = np.argsort(x)
    x, y = x[order], y[order]
    if len(x) > 2 * _KNOTS:  # Half follow the points, and half their range.
        dense = x[np.linspace(0, len(x) - 1, _KNOTS).astype(int)]
        sparse = x[np.searchsorted(x, np.linspace(x[0], x[-1], _KNOTS)[:-1])]
        knots = np.union1d(dense, sparse)
    else:
        knots = np.unique(x)
    size = min(max(int(span * len(x)), 4), len(x))
    # A window moves right as long as that brings its middle nearer to the knot.
    starts = np.searchsorted((x[:-size] + x[size:]) / 2, knots)
    reaches = np.maximum(knots - x[starts], x[starts + size - 1] - knots)
    starts = np.minimum(starts, np.searchsorted(x, knots))  # Ties with a knot all count.
    stops = np.maximum(starts + size, np.searchsorted(x, knots, side="right"))

    curve, trust = np.zeros(len(knots)), np.ones(len(x))
    for _ in range(passes + 1):
        for i, window in enumerate(map(slice, starts, stops)):
            offsets = (x[window] - knots[i]) / (reaches[i] or 1.0)
            weights = 1 - np.abs(offsets * offsets * offsets)
            weights *= weights * weights * trust[window]
            if weights.sum() > 0:  # Where all are outliers, the last pass stands.
                curve[i] = _intercept(offsets, y[window], weights / weights.sum())
        residuals = np.abs(y - np.interp(x, knots, curve))
        limit = 6 * np.median(residuals)
        if limit <= 1e-7 * residuals.mean():  # Most points are fitted exactly.
            break
        trust = np.maximum(1 - (residuals / limit) ** 2, 0) ** 2
    return knots, curve


def _intercept(x: Array, y: Array, weights: Array) -> float:
    centre, level = weights @ x, weights @ y
    moments = weights * (x - centre)
    variance = moments @ x
    return float(level - centre * (moments @ (y - level)) / variance if variance > 1e-10 else level)


def _best_span(x: Array, y: Array, rng: Generator) -> float:
    """The span that best predicts every other point, of at most 4,000, from the rest."""
    rows = rng.permutation(len(x))[:4000]
    rows = rows[np.argsort(x[rows])]
    even, odd = rows[::2], rows[1::2]

    def cost(span: float) -> float:
        return sum(
            float(np.abs(y[held] - np.interp(x[held], *lowess(x[fit], y[fit], span, 0))).sum())
            for fit, held in ((even, odd), (odd, even))
        )

    return min(_SPANS, key=cost)
