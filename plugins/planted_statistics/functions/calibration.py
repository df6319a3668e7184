"""A linear filter, followed by a nonlinearity that LOWESS finds."""

from typing import Annotated

import numpy as np
from annotated_types import Ge
from numpy.random import Generator

import planted
from planted_statistics.functions.design import decompose
from planted_statistics.functions.local_lines import lowess
from planted_statistics.functions.shrinkage import shrunk
from planted_statistics.functions.task import Model, Pairs, regression
from planted_statistics.samples import Array, Fraction, require_samples

Passes = Annotated[int, Ge(0)]

_SPANS = (0.8, 0.4, 0.2, 0.1, 0.05)


@regression.method(requires=["planted_statistics.functions.kernels"])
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
    linear = shrunk(decompose(data.inputs, data.outputs), "mdl")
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
