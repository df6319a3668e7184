"""The `stimulus_information` task: how much do a known network's spikes say about the stimulus?"""

from dataclasses import dataclass

import numpy as np

import planted
from planted_spikes.arrays import Integers, as_counts
from planted_spikes.networks.model import KERNELS, Network

_MOST_DIMENSIONS = 2000


@dataclass(frozen=True, eq=False)
class Responses:
    """A `network`, and its `spikes` (responses, bins, cells), each from rest under fresh noise.

    The noise is Gaussian and white, of variance 1 about the network's background.
    """

    network: Network
    spikes: Integers

    def __post_init__(self) -> None:
        object.__setattr__(self, "spikes", as_counts(self.spikes, "the spikes"))
        cells, bins = len(self.network.baselines), self.network.bins_per_frame
        if self.spikes.shape[2:] != (cells,) or self.spikes.shape[1] % bins or not self.spikes.size:
            raise ValueError(
                f"the spikes are {self.spikes.shape}, but must be (responses, bins, {cells}), in "
                f"whole frames of {bins} bins"
            )
        if self.dimensions > _MOST_DIMENSIONS:
            raise ValueError(
                f"{self.dimensions} frames × pixels are over the limit of {_MOST_DIMENSIONS}"
            )

    @property
    def dimensions(self) -> int:
        """The stimulus's frames × pixels."""
        return int(
            self.spikes.shape[1] // self.network.bins_per_frame * self.network.filters.shape[2]
        )


@dataclass(frozen=True)
class Truth:
    """H(x) − h(x | spikes) in bits, averaged over the responses, by importance sampling.

    `sampling_error` is the standard error from the draws, and `standard_error` that from the
    responses too. `effective_draws` is the least effective sample size of any posterior.
    """

    bits: float
    sampling_error: float
    standard_error: float
    effective_draws: float


stimulus_information = planted.Task[Responses, Truth, float](
    "stimulus_information",
    "Estimate the bits that a known network's spikes carry about a stimulus.",
    requires=["scipy.linalg", "scipy.special", "scipy.sparse.linalg", KERNELS],
)


@stimulus_information.check
def well_formed(estimate: float, data: Responses) -> None:
    """The estimate is one finite number."""
    if np.ndim(estimate) or not np.isfinite(estimate):
        raise ValueError(f"the estimate must be one finite number of bits, not {estimate!r}")
