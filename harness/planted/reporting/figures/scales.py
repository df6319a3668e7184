"""Choosing an axis for some values: linear or logarithmic, its ends and its ticks."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.scale import SymmetricalLogTransform
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from planted.reporting.figures.svg import text_width
from planted.text import number

Array = NDArray[np.float64]

# Beside the greatest value, one this much smaller is drawn as the zero that it nearly is.
NEGLIGIBLE = 1e-7
# Values beyond this size, or its inverse, would overflow a transform.
EXTREME = 1e150
MARGIN = 0.05


@dataclass(frozen=True)
class Scale:
    """An axis. It is logarithmic if it has a `threshold`, and linear from there down to zero."""

    label: str
    low: float
    high: float
    ticks: tuple[float, ...] = ()
    threshold: float | None = None

    def place(self, values: ArrayLike) -> Array:
        """Where values lie, from 0 to 1. Those beyond an end stop at it."""
        x = np.asarray(values, float).clip(min(self.low, self.high), max(self.low, self.high))
        low, high = _warp([self.low, self.high], self.threshold)
        return np.asarray((_warp(x, self.threshold) - low) / (high - low))

    def labelled(self, length: float, upright: bool) -> dict[float, str]:
        """The places and texts of as many evenly chosen ticks as fit an axis of this length."""
        digits = next(
            (d for d in range(3, 16) if len({number(x, d) for x in self.ticks}) == len(self.ticks)),
            16,
        )
        texts = [re.sub(r"e\+?(-?)0*", r"e\1", number(each + 0.0, digits)) for each in self.ticks]
        texts = [each.replace("-", "−") for each in texts]
        places = self.place(self.ticks)
        sizes = np.array([14 if upright else text_width(each) for each in texts]) + 5
        for step in range(1, len(texts) + 1):
            gaps, needs = np.diff(places[::step]) * length, sizes[::step]
            if (gaps >= (needs[1:] + needs[:-1]) / 2).all():
                return dict(zip(places[::step].tolist(), texts[::step], strict=True))
        return {}


def spans_decades(values: ArrayLike, factor: float) -> bool:
    """Whether values are not negative, and the greatest is `factor` times the least or more."""
    x = _significant(_finite(values))
    return bool(len(x) and x.min() > 0 and x.max() >= factor * x.min())


def fit(label: str, values: ArrayLike, extent: ArrayLike = (), log: bool = False) -> Scale:
    """An axis that holds the values, and their intervals' `extent` as far as a logarithm can."""
    x = _finite(values)
    everything = np.concatenate([x, _finite(extent)])
    significant = _significant(x)
    if not (log and len(significant) and significant.min() > 0):
        return _linear(label, everything)
    if len(significant) == len(x):
        return _logarithmic(label, everything[everything >= x.min() / 3])
    threshold = 10.0 ** math.floor(math.log10(significant.min()))
    upper = _logarithmic(label, np.append(everything[everything > threshold], threshold))
    ticks = (0.0, *(each for each in upper.ticks if each >= threshold))
    return Scale(upper.label, -0.2 * threshold, upper.high, ticks, threshold)


def fit_sweep(label: str, values: ArrayLike) -> Scale:
    """An axis on which swept values are evenly spaced, if one is, with ticks at them if few."""
    x = np.unique(_finite(values))
    options = [fit(label, x), *[fit(label, x, log=True)] * spans_decades(x, 4)]
    scale = min(options, key=lambda each: np.diff(each.place(x)).max(initial=0))
    marked = replace(scale, ticks=tuple(x.tolist()))
    return marked if 0 < len(x) <= 8 and len(marked.labelled(240, False)) == len(x) else scale


def _linear(label: str, x: Array) -> Scale:
    low, high = (x.min(), x.max()) if len(x) else (0.0, 1.0)
    size = max(abs(low), abs(high))
    pad = MARGIN * (high - low) if high - low > 1e-9 * size else 0.1 * size or 1.0
    low, high = low - pad, high + pad
    unit = 10.0 ** math.floor(math.log10(high - low))
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low / unit, high / unit)
    kept = (each for each in np.round(ticks, 6) * unit if low <= each <= high)
    return Scale(label, low, high, tuple(map(float, kept)))


def _logarithmic(label: str, x: Array) -> Scale:
    first, last = np.log10([x.min(), x.max()])
    pad = max(MARGIN * (last - first), 0.02)
    low, high = 10 ** (first - pad), 10 ** (last + pad)
    steps = (1,) if last - first > 2.6 else (1, 3) if last - first > 1.6 else (1, 2, 5)
    powers = range(math.floor(first) - 1, math.ceil(last) + 1)
    ticks = [t for power in powers for s in steps if low <= (t := s * 10.0**power) <= high]
    kept = tuple(ticks) if len(ticks) > 1 else _linear(label, np.array([low, high])).ticks
    kept = tuple(each for each in kept if low <= each <= high)
    return Scale(f"{label} (log scale)".strip(), low, high, kept, threshold=low)


def _warp(values: ArrayLike, threshold: float | None) -> Array:
    x = np.asarray(values, float)
    if threshold is None:
        return x
    warped = SymmetricalLogTransform(10, 1, 0.6).transform_non_affine(x.ravel() / threshold)
    return np.asarray(warped).reshape(x.shape)


def _finite(values: ArrayLike) -> Array:
    x = np.asarray(values, float).ravel()
    x = np.clip(x[np.isfinite(x)], -EXTREME, EXTREME)
    return np.where(np.abs(x) < 1 / EXTREME, 0.0, x)


def _significant(x: Array) -> Array:
    return np.extract(np.abs(x) > NEGLIGIBLE * np.abs(x).max(initial=0), x)
