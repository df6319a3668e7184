"""The product of a Cauchy matrix with d vectors in O(d² log d), by multipole expansions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planted_spikes.arrays import Floats

_LEAF = 64  # poles
_DIRECT = 1000  # poles, below which one plain product is faster
_TERMS = 18  # each gains a factor of 5.8 or more


def cauchy_product(gaps: Floats, charges: Floats) -> Floats:
    """(1 / gaps) @ charges, where gaps[i, j] = poleⱼ − rootᵢ, and the two rise and interlace."""
    if len(gaps) < _DIRECT:
        return (1 / gaps) @ charges
    tree, product = _Cluster(gaps, charges, 0, len(gaps)), np.empty_like(charges)
    for start in range(0, len(gaps), _LEAF):
        roots = slice(start, start + _LEAF)
        weights, sources = zip(*tree.seen_from(gaps[roots]), strict=True)
        product[roots] = np.hstack(weights) @ np.vstack(sources)
    return product


@dataclass(frozen=True, eq=False)
class _Cluster:
    """The poles from `start` to `stop`. From afar, a few moments of their charges stand for all."""

    gaps: Floats
    charges: Floats
    start: int
    stop: int

    @cached_property
    def offsets(self) -> Floats:
        """From the first pole. Gaps to a nearby root keep the precision that the poles lack."""
        offsets: Floats = self.gaps[self.start, self.start : self.stop]
        return offsets - offsets.item(0)

    @cached_property
    def moments(self) -> Floats:
        """Σⱼ Tₖ(uⱼ) chargeⱼ, with the poles at uⱼ from −1 to 1."""
        chebyshev = np.polynomial.chebyshev.chebvander(
            2 * self.offsets / self.offsets[-1] - 1, _TERMS - 1
        )
        return chebyshev.T @ self.charges[self.start : self.stop]

    @cached_property
    def halves(self) -> list[_Cluster]:
        """The two clusters that make up this one."""
        middle = (self.start + self.stop) // 2
        ends = (self.start, middle), (middle, self.stop)
        return [_Cluster(self.gaps, self.charges, *each) for each in ends]

    def seen_from(self, gaps: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Pairs of matrices whose products sum to this cluster's part, for some rows of `gaps`.

        1/(g + ru) = (1 + 2 Σₖ qᵏ Tₖ(u))/s, with s = ±√(g² − r²) and q = −r/(g + s).
        """
        radius = self.offsets[-1] / 2
        centre = gaps[:, self.start, None] + radius
        if abs(centre).min() >= 3 * radius:
            root = np.copysign(np.sqrt(centre**2 - radius**2), centre)
            series = 2 * np.vander(-radius / (centre + root)[:, 0], _TERMS, increasing=True)
            series[:, 0] = 1
            yield series / root, self.moments
        elif self.stop - self.start <= _LEAF:
            yield 1 / gaps[:, self.start : self.stop], self.charges[self.start : self.stop]
        else:
            for half in self.halves:
                yield from half.seen_from(gaps)
