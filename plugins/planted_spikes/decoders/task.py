"""The `decoding` task: read the stimulus back from spikes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import planted
from planted_spikes.arrays import Floats, Integers, as_columns, as_counts
from planted_spikes.encoding.task import SOLVER
from planted_spikes.networks.bases import windows
from planted_spikes.networks.model import Network
from planted_spikes.networks.recording import Recording


@dataclass(frozen=True, eq=False)
class Message:
    """A `training` recording, and its cells' `spikes` (bins, cells) under a hidden stimulus."""

    training: Recording
    spikes: Integers

    def __post_init__(self) -> None:
        object.__setattr__(self, "spikes", as_columns(as_counts(self.spikes, "the spikes")))
        cells, bins = self.training.spikes.shape[1], self.training.bins_per_frame
        if self.spikes.shape[1] != cells or len(self.spikes) % bins or not self.spikes.size:
            raise ValueError(
                f"the spikes are {self.spikes.shape}, but must be whole frames of {bins} bins "
                f"from the {cells} cells of the training"
            )

    @property
    def shape(self) -> tuple[int, int]:
        """The hidden stimulus's (frames, pixels)."""
        return len(self.spikes) // self.training.bins_per_frame, self.training.stimulus.shape[1]


@dataclass(frozen=True, eq=False)
class Truth:
    """The hidden `stimulus` (frames, pixels), and the network that saw it."""

    stimulus: Floats
    network: Network | None = None


decoding = planted.Task[Message, Truth, Floats](
    "decoding",
    "Reconstruct a stimulus from the spikes that it evoked.",
    requires=[*SOLVER, "scipy.sparse.linalg"],
)


@decoding.check
def well_formed(estimate: Floats, data: Message) -> None:
    """The estimate is a finite array (frames, pixels)."""
    if np.shape(estimate) != data.shape or not np.isfinite(estimate).all():
        raise ValueError(
            f"the estimate must be finite and {data.shape}; it is {np.shape(estimate)}"
        )


@decoding.estimator
def fit_estimator(estimator: Any, data: Message) -> Floats:
    """Fit any regressor from the counts around a frame to its pixels."""
    known, new = (view.reshape(len(view), -1) for view in response_windows(data))
    stimulus = data.training.stimulus
    estimator.fit(known, stimulus[:, 0] if stimulus.shape[1] == 1 else stimulus)
    return np.reshape(estimator.predict(new), data.shape)


def response_windows(data: Message) -> tuple[Floats, Floats]:
    """Windows (frames, lags, cells) of centred counts per frame, in training and in the message."""
    training = data.training
    known, new = (
        spikes.reshape(-1, training.bins_per_frame, spikes.shape[1]).sum(axis=1)
        for spikes in (training.spikes, data.spikes)
    )
    # Spikes before a frame, and after its effect, help to explain away its neighbours.
    mean, before, after = known.mean(axis=0), training.lags // 3, training.lags + training.lags // 3
    return windows(known - mean, before, after), windows(new - mean, before, after)
