"""LOWESS, in a time that grows only as that of sorting."""

import numpy as np
from numpy.typing import ArrayLike

from planted_statistics.samples import Array, as_column

_KNOTS = 100
_GROUPS = 200


def lowess(x: ArrayLike, y: ArrayLike, span: float, passes: int = 2) -> tuple[Array, Array]:
    """At most 100 knots, and the robust locally weighted line's value at each (Cleveland, 1979).

    Each line is fitted to the nearest `span` of the points, with tricube weights in distance
    and bisquare weights in the last pass's residuals. Beyond 200 points, close neighbours share
    one tricube weight.
    """
    x = as_column(x, np.size(x), "the x")
    order = np.argsort(x)
    x, y = x[order], as_column(y, len(x), "the y")[order]
    level = y[len(y) // 2]
    y -= level

    knots = _landmarks(x, _KNOTS)
    size = min(max(int(span * len(x)), 4), len(x))
    # A window moves right as long as that brings its middle nearer to the knot.
    first = np.searchsorted((x[:-size] + x[size:]) / 2, knots)
    reaches = np.maximum(knots - x[first], x[first + size - 1] - knots)

    # Groups of neighbours, none of which parts equal points or reaches across a knot.
    marks = np.union1d(knots, _landmarks(x, _GROUPS))
    edges = np.union1d(np.searchsorted(x, marks), np.searchsorted(x, marks, side="right"))
    places = x[(edges[:-1] + edges[1:]) // 2]
    within = x - np.repeat(places, np.diff(edges))
    terms = np.array([np.ones(len(x)), within, y, within * y, within * within])

    offsets = places - knots[:, None]  # (knots, groups)
    limits = np.maximum(reaches, np.finfo(float).tiny)[:, None]  # Ties can fill a window.
    distances = np.minimum(np.abs(offsets), limits) / limits
    tricube = 1 - distances * distances * distances
    tricube *= tricube * tricube
    levers = tricube * offsets
    inertias = levers * offsets

    curve, trust = np.zeros(len(knots)), np.ones(len(x))
    for remaining in range(passes, -1, -1):
        # Weighted sums of 1, u, y, uy and u² for u = x − knot, which is offset + within.
        sums = np.add.reduceat(terms * trust, edges[:-1], axis=1)
        (w, u, v, uv, uu), (lever_w, lever_u, lever_v) = sums @ tricube.T, sums[:3] @ levers.T
        u, uv, uu = u + lever_w, uv + lever_v, uu + 2 * lever_u + inertias @ sums[0]
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = uu - u * u / w
            slopes = np.where(spread > 1e-10 * w * reaches**2, (uv - u * v / w) / spread, 0)
            curve = np.where(w > 0, (v - slopes * u) / w, curve)  # All outliers: the last stands.
        if remaining:
            residuals = np.abs(y - np.interp(x, knots, curve))
            limit = 6 * np.median(residuals)
            if limit <= 1e-7 * residuals.mean():  # Most points are fitted exactly.
                break
            trust = np.maximum(1 - (residuals / limit) ** 2, 0) ** 2
    return knots, curve + level


def _landmarks(x: Array, most: int) -> Array:
    """All of the sorted `x`, or else `most`: half follow the points, and half their range."""
    if len(x) <= most:
        return np.unique(x)
    by_count = np.linspace(0, len(x) - 1, most // 2).astype(int)
    by_range = np.searchsorted(x, np.linspace(x[0], x[-1], most // 2, endpoint=False))
    return np.unique(x[np.r_[by_count, by_range]])
