"""The Poisson loss of many cells on one design, with its derivatives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planted_spikes.arrays import Floats, Integers
from planted_spikes.glm.design import Design
from planted_spikes.glm.link import Link
from planted_spikes.glm.moments import Moments

# A stretch of the design of this many numbers stays in the cache from one product to the next.
_STRETCH = 2**18
_LONGEST = 4096  # bins; a longer sum in single precision drifts


@dataclass(frozen=True, eq=False)
class Likelihood:
    """loss = Σₜ λₜ − yₜ log λₜ for each cell, where log λ = link(Xw + offset).

    `counts` and `offset` are (bins, cells), in single precision.
    """

    design: Design
    counts: Floats
    offset: Floats | None = None
    link: Link | None = None

    def between(self, start: int, stop: int) -> Likelihood:
        """The likelihood of these frames alone."""
        design, bins = self.design.between(start, stop)
        offset = None if self.offset is None else self.offset[bins]
        return Likelihood(design, self.counts[bins], offset, self.link)

    def under(self, *, offset: Floats | None = None, link: Link | None = None) -> Likelihood:
        """The same counts under another offset or link, without computing their moments again."""
        other = Likelihood(self.design, self.counts, offset, link)
        vars(other).update(spikes=self.spikes, triggered=self.triggered)
        return other

    @cached_property
    def spikes(self) -> Floats:
        """Each cell's total count."""
        totals: Floats = self.counts.sum(axis=0, dtype=np.float64)
        return totals

    def constant(self) -> Floats:
        """The weights (cells, columns) of a steady rate. A silent cell is given half a spike."""
        weights = np.zeros((len(self.spikes), self.design.columns))
        weights[:, 0] = np.log(np.where(self.spikes > 0, self.spikes, 0.5) / len(self.counts))
        return weights

    def evaluate(self, weights: Floats, cells: Integers) -> tuple[Floats, Floats]:
        """The losses and gradients of `cells` at their weights. An overflow is an infinite loss."""
        loss, gradient = np.zeros(len(cells)), np.zeros(weights.shape[::-1])
        columns = np.ascontiguousarray(weights.T, np.float32)
        everyone = len(cells) == self.counts.shape[1]
        with np.errstate(over="ignore", invalid="ignore"):
            for part in self._stretches():
                counts = part.counts if everyone else part.counts.take(cells, axis=1)
                log_rate, slope = part._log_rate(columns, cells)
                rate = np.exp(log_rate)
                log_rate *= counts
                loss += np.ones(len(rate), np.float32) @ np.subtract(rate, log_rate, out=log_rate)
                rate -= counts
                gradient += part.design.project(rate if self.link is None else rate * slope)
        finite = np.isfinite(loss) & np.isfinite(gradient).all(axis=0)
        return np.where(finite, loss, np.inf), gradient.T

    def hessian(self, weights: Floats, cell: int) -> Floats:
        """One cell's Fisher information at its weights."""
        total = np.zeros((len(weights), len(weights)))
        for part in self._stretches():
            log_rate, slope = part._log_rate(weights[:, None], np.array([cell]))
            total += part.design.gram((np.exp(log_rate) * slope**2)[:, 0])
        return total

    @cached_property
    def steady(self) -> Moments:
        """The design's moments over all bins."""
        return Moments.steady((part.design for part in self._stretches()), len(self.counts))

    @cached_property
    def triggered(self) -> dict[int, Moments]:
        """The design's moments at the spikes of each cell that fires.

        At the optimum λₜ is the mean of yₜ, so the Hessian Σₜ λₜxₜxₜᵀ is close to Σₜ yₜxₜxₜᵀ.
        """
        parts = (part.design.project(part.counts) for part in self._stretches())
        sums, counts = sum(parts, np.zeros(())).T, np.ascontiguousarray(self.counts.T)
        return {
            cell: self.steady.at_spikes(self.design, counts[cell], sums[cell] / spikes)
            for cell, spikes in enumerate(self.spikes)
            if spikes
        }

    def _log_rate(self, weights: Floats, cells: Integers) -> tuple[Floats, Floats | float]:
        drive = self.design.times(weights)
        if self.offset is not None:
            drive += self.offset.take(cells, axis=1)
        return (drive, 1.0) if self.link is None else self.link.of(cells)(drive)

    def _stretches(self) -> Iterator[Likelihood]:
        bins = min(max(_STRETCH // self.design.columns, 1024), _LONGEST)
        frames = max(1, bins // self.design.repeat)
        for start in range(0, len(self.design.slow), frames):
            yield self.between(start, start + frames)
