"""LOWESS, in a time that grows only as that of sorting."""

import numpy as np
from numpy.typing import ArrayLike

from planted_statistics.samples import Array, as_column, reach_on_line

_KNOTS = 100
_GROUPS = 200


def lowess(x: ArrayLike, y: ArrayLike, span: float, passes: int = 2) -> tuple[Array, Array]:
    """At most 100 knots, and the robust locally weighted line's value at each (Cleveland, 1979).

    Each line is fitted to the nearest `span` of the points, with tricube weights in distance
    and bisquare weights in the last pass's residuals. Beyond 200 points, close neighbours share
    one tricube weight.
    """
    from planted_statistics.functions.kernels import fit_lines

    x = as_column(x, np.size(x), "the x")
    order = np.argsort(x)
    x, y = x[order], as_column(y, len(x), "the y")[order]
    level = y[len(y) // 2]
    y -= level

    knots = _landmarks(x, _KNOTS)
    reaches = reach_on_line(x, knots, min(max(int(span * len(x)), 4), len(x)))
    # Groups of neighbours, none of which parts equal points or reaches across a knot.
    marks, starts = np.concatenate([knots, _landmarks(x, _GROUPS)]), np.zeros(len(x) + 1, bool)
    starts[x.searchsorted(marks)] = starts[x.searchsorted(marks, side="right")] = True
    edges = np.flatnonzero(starts)

    curve = np.zeros(len(knots))
    fit_lines(x, y, np.ones(len(x)), edges, knots, reaches, curve)
    for _ in range(passes):
        residuals = np.abs(y - np.interp(x, knots, curve))
        ranked = np.sort(residuals)
        limit = 3 * (ranked[(len(x) - 1) // 2] + ranked[len(x) // 2])
        if limit * len(x) <= 1e-7 * ranked.sum():  # Most points are fitted exactly.
            break
        trust = np.maximum(1 - (residuals / limit) ** 2, 0) ** 2
        fit_lines(x, y, trust, edges, knots, reaches, curve)
    return knots, curve + level


def _landmarks(x: Array, most: int) -> Array:
    """All of the sorted `x`, or else `most`: half follow the points, and half their range."""
    if len(x) > most:
        steps = np.arange(most // 2)
        by_range = x.searchsorted(x[0] + steps * ((x[-1] - x[0]) / len(steps)))
        x = np.sort(x[np.concatenate([steps * (len(x) - 1) // steps[-1], by_range])])
    return np.asarray(x[np.concatenate([[True], x[1:] > x[:-1]])])
