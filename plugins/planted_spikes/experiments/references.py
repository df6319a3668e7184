"""The floor of the scores. The ceiling is an error of zero."""

from dataclasses import dataclass

import numpy as np

import planted
from planted_spikes.arrays import Floats
from planted_spikes.experiments.task import Cell, Policy, Setup, design


@dataclass(frozen=True, eq=False)
class _Guess:
    filter: Floats

    def choose(self) -> Floats:
        return np.zeros_like(self.filter)

    def observe(self, stimulus: Floats, count: int) -> None:
        """Learn nothing."""

    def estimate(self) -> Floats:
        return self.filter


@design.reference
def chance(problem: planted.Problem[Setup, Cell], rng: np.random.Generator) -> Policy:
    """A random filter, kept whatever the cell does."""
    return _Guess(rng.standard_normal(problem.data.dimensions))
