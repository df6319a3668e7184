"""A policy that learns nothing, and one that knows where to look."""

from dataclasses import dataclass, replace

import numpy as np

import planted
from planted_spikes.arrays import Floats
from planted_spikes.experiments.choice import planar_choice
from planted_spikes.experiments.policies import Learner, prior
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


@design.reference
def oracle(problem: planted.Problem[Setup, Cell], rng: np.random.Generator) -> Policy:
    """Infomax that aims its stimuli with the cell's first filter, but learns only from spikes."""
    belief = prior(problem.data)
    known = np.r_[problem.truth.filter.ravel(), problem.truth.history]
    return Learner(
        belief, lambda: planar_choice(replace(belief, mean=known), rng, problem.data.norm)
    )
