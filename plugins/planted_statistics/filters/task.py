"""The tracking task: a policy follows a filter that changes, one sample at a time."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.random import Generator

import planted
from planted_statistics.samples import Array, as_column, as_samples, as_table

# Given the newest input (features,) and output, the filter as it is now: (α₀, α₁, …).
Policy = Callable[[Array, float], Array]


@dataclass(frozen=True)
class Stream:
    """All that a method knows before the first sample."""

    features: int


@dataclass(frozen=True)
class System:
    """The hidden `inputs` (steps, features), noisy `outputs` (steps,) and planted `filters`.

    Each filter is α(t) = r(t)·α(t − 1) + √(1 − r(t)²)·w, for the `retention` r (steps,) and a
    Gaussian w of expected squared length 1. `noise` is a variance. A recording has none of these.
    """

    inputs: Array
    outputs: Array
    _: KW_ONLY
    filters: Array | None = None
    retention: Array | None = None
    noise: float = 0.0


@dataclass(frozen=True)
class Track:
    """A policy's `filters` (steps, features) after each sample, and its `predictions` before."""

    filters: Array
    predictions: Array


Problem = planted.Problem[Stream, System]

tracking = planted.Task[Stream, System, Policy, Track](
    "tracking", "Follow a linear filter that drifts or jumps, one sample at a time."
)


def follow(policy: Policy, inputs: Array, outputs: Array) -> Track:
    """Feed `policy` the samples in order. It never sees one that is still to come."""
    inputs = as_samples(inputs, "the inputs")
    as_samples(outputs, "the outputs")
    outputs = as_column(outputs, len(inputs), "the outputs")
    estimates = np.zeros((len(inputs) + 1, inputs.shape[1] + 1))
    for step, (x, y) in enumerate(zip(inputs, outputs.tolist(), strict=True), start=1):
        estimate = policy(x.copy(), y)  # A view would lead to the whole array.
        if np.shape(estimate) != estimates.shape[1:]:
            raise ValueError(
                f"a policy must return the intercept and the weights, of shape "
                f"{estimates.shape[1:]}, not {np.shape(estimate)}"
            )
        estimates[step] = estimate
    predictions = estimates[:-1, 0] + np.einsum("ij,ij->i", estimates[:-1, 1:], inputs)
    return Track(estimates[1:, 1:], predictions)


@tracking.driver
def play(policy: Policy, problem: Problem, rng: Generator) -> Track:
    """Run the policy through the hidden stream."""
    return follow(policy, problem.truth.inputs, problem.truth.outputs)


@tracking.check
def finite(track: Track, data: Stream) -> None:
    """No estimate on the way is NaN or infinite."""
    as_table(track.filters, "the filters")
    as_table(track.predictions, "the predictions")
