"""Policies that share one posterior update, and differ in how they choose the stimulus.

Each models the set-up's spike history unless `model_history` is off. Its posterior diffuses by
`diffusion` in each trial, which is by default the set-up's drift.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from planted_spikes.arrays import Floats, NonNegative, finite
from planted_spikes.experiments.belief import Belief
from planted_spikes.experiments.choice import exact_choice, planar_choice, rescaled
from planted_spikes.experiments.spectrum import downdate
from planted_spikes.experiments.task import Policy, Setup, design


@dataclass(eq=False)
class Learner:
    """A belief, a rule that picks the next stimulus, and who to tell when the belief changes."""

    belief: Belief
    rule: Callable[[], Floats]
    changed: Callable[[Floats], None] | None = None

    def choose(self) -> Floats:
        """The next stimulus."""
        return self.rule()

    def observe(self, stimulus: Floats, count: int) -> None:
        """Update the belief, whichever stimulus was shown."""
        if not 0 <= count < np.inf:
            raise ValueError(f"a spike count cannot be {count}")
        change = self.belief.update(finite(stimulus, "the stimulus"), count)
        if self.changed:
            self.changed(change)

    def estimate(self) -> Floats:
        """The posterior mean."""
        return self.belief.mean.copy()


@design.method
def independent(
    data: Setup,
    rng: np.random.Generator,
    *,
    model_history: bool = True,
    diffusion: NonNegative | None = None,
) -> Policy:
    """Independent stimuli, uniform on the sphere."""
    belief = _prior(data, model_history, diffusion)
    return Learner(belief, lambda: rescaled(rng.standard_normal(data.dimensions), data.norm))


@design.method
def infomax(
    data: Setup,
    rng: np.random.Generator,
    *,
    model_history: bool = True,
    diffusion: NonNegative | None = None,
) -> Policy:
    """Nearly the most informative stimulus, in O(d²), by a search in one plane."""
    belief = _prior(data, model_history, diffusion)
    return Learner(belief, lambda: planar_choice(belief, rng, data.norm))


@design.method
def infomax_eigh(
    data: Setup,
    rng: np.random.Generator,
    *,
    model_history: bool = True,
    diffusion: NonNegative | None = None,
) -> Policy:
    """The most informative stimulus, from a fresh eigendecomposition in each trial."""
    belief, size = _prior(data, model_history, diffusion), data.dimensions

    def rule() -> Floats:
        values, vectors = scipy.linalg.eigh(belief.lower[:size, :size], driver="evd")
        return exact_choice(belief, values, vectors, data.norm)

    return Learner(belief, rule)


@design.method
def infomax_rank_one(
    data: Setup,
    rng: np.random.Generator,
    *,
    model_history: bool = True,
    diffusion: NonNegative | None = None,
) -> Policy:
    """The most informative stimulus, from an eigendecomposition kept by rank-one updates."""
    belief, size = _prior(data, model_history, diffusion), data.dimensions
    values: Floats = belief.lower.diagonal()[:size].copy()
    vectors: Floats = np.eye(size)

    def changed(change: Floats) -> None:
        nonlocal values, vectors
        values, vectors = downdate(values, vectors, change[:size])
        values += belief.diffusion

    return Learner(belief, lambda: exact_choice(belief, values, vectors, data.norm), changed)


def _prior(data: Setup, model_history: bool, diffusion: float | None) -> Belief:
    """The belief before the first trial."""
    drift = data.drift if diffusion is None else diffusion
    return Belief.prior(data.dimensions, data.history if model_history else 0, drift)
