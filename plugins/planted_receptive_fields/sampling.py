"""Weighted subsets of a recording that hold nearly all that it says about the filters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from planted_receptive_fields.ensemble import Ensemble
from planted_receptive_fields.recording import Array, Recording


@dataclass(frozen=True)
class Sample:
    """Trials, each standing for `weights` trials of the recording."""

    stimuli: Ensemble
    spikes: Array
    weights: Array

    @classmethod
    def of(cls, data: Recording) -> Self:
        """The whole recording."""
        spikes = data.spikes.astype(np.float32)
        return cls(Ensemble.of(data.stimuli), spikes, np.ones_like(spikes))

    def __len__(self) -> int:
        return len(self.spikes)

    def thinned(self, chances: Array, rng: np.random.Generator) -> "Sample":
        """Keep each trial with its chance, or all if a copy would save little time."""
        if chances.mean() > 0.4:
            return self
        index = draw(chances, rng)
        stimuli = Ensemble(self.stimuli.rows.take(index, axis=0), self.stimuli.centre)
        weights = (self.weights[index] / chances[index]).astype(np.float32)
        return Sample(stimuli, self.spikes[index], weights)

    def case_control(self, size: int, rng: np.random.Generator) -> "Sample":
        """About `size` trials, with as many above the mean count as below it where possible."""
        above = self.spikes > self.spikes.mean()
        fewer, more = sorted([above.sum(), len(self) - above.sum()])
        taken = min(fewer, size // 2)
        rare, common = np.float32(taken / fewer), np.float32(min((size - taken) / more, 1))
        return self.thinned(np.where(above == (above.sum() == fewer), rare, common), rng)

    def informative(self, scores: Array, rng: np.random.Generator) -> "Sample":
        """The fewest trials that add at most 2% to the variance of a sum of terms of size `scores`.

        Every trial keeps some chance, in case the model behind the scores is wrong about it.
        """
        some = scores[:: 1 + len(scores) // 200_000]
        squares = some**2
        for threshold in squares.sum() / some.sum() * 0.8 ** np.arange(30, dtype=np.float32):
            if squares @ (1 / np.clip(some / threshold, 0.02, 1)) <= 1.02 * squares.sum():
                break
        return self.thinned(np.clip(scores / threshold, 0.02, 1), rng)


def chances_for(importance: Array, size: int) -> Array:
    """Probabilities min(1, c·importance) that sum to about `size`."""
    if size >= len(importance):
        return np.ones_like(importance)
    importance = importance + 1e-4 * importance.mean() + 1e-30
    chances = importance * (size / importance.sum())
    for _ in range(4):
        certain = chances >= 1
        chances *= max(size - certain.sum(), 1) / (chances @ ~certain)
    return np.asarray(np.minimum(chances, 1))


def draw(chances: Array, rng: np.random.Generator) -> Array:
    """The indices of independent draws with these chances."""
    return np.flatnonzero(rng.random(len(chances), dtype=np.float32) < chances)
