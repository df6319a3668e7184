"""A stimulus with the spikes that it evoked, and how a user's files become one."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

import numpy as np

from planted_spikes.arrays import Floats, Integers, as_columns, as_counts, finite
from planted_stimuli.arrays import block, read_array

_MOST_CELLS = 2000


@dataclass(frozen=True, eq=False)
class Recording:
    """A `stimulus` (frames, pixels) and `spikes`, the counts (bins, cells), in whole bins a frame.

    The rest says what to fit: stimulus filters of `lags` frames and spike filters of `memory`
    bins, each made of so many raised cosines.
    """

    stimulus: Floats
    spikes: Integers
    _: KW_ONLY
    bin_seconds: float = 0.002
    lags: int = 12
    memory: int = 40
    stimulus_bumps: int = 6
    history_bumps: int = 5

    def __post_init__(self) -> None:
        object.__setattr__(self, "stimulus", as_columns(finite(self.stimulus, "the stimulus")))
        object.__setattr__(self, "spikes", as_columns(as_counts(self.spikes, "the spikes")))
        frames, bins = len(self.stimulus), len(self.spikes)
        if not self.stimulus.size or not self.spikes.size or bins % frames:
            raise ValueError(
                f"the stimulus is {self.stimulus.shape} and the spikes are {self.spikes.shape}, "
                "but they must be (frames, pixels) and (bins, cells), with whole bins to a frame"
            )
        if (
            min(self.bin_seconds, self.lags, self.memory, self.stimulus_bumps, self.history_bumps)
            <= 0
        ):
            raise ValueError("the bin, the lags, the memory and the bumps must all be positive")

    @property
    def bins_per_frame(self) -> int:
        """How many bins each frame lasts."""
        return len(self.spikes) // len(self.stimulus)

    def between(self, start: int, stop: int) -> Recording:
        """These frames alone."""
        bins = slice(start * self.bins_per_frame, stop * self.bins_per_frame)
        return replace(self, stimulus=self.stimulus[start:stop], spikes=self.spikes[bins])

    def split_block(self, blocks: int, held_out: float) -> tuple[Recording, Recording]:
        """This replicate's block, as its start and the fraction `held_out` at its end."""
        frames = block(np.arange(len(self.stimulus)), blocks)
        start, stop = int(frames[0]), int(frames[-1]) + 1
        cut = stop - round(held_out * len(frames))
        if min(cut - start, stop - cut) <= self.lags:
            raise ValueError(
                f"a block of {len(frames)} frames is too short to split for filters of "
                f"{self.lags} frames: use fewer blocks"
            )
        return self.between(start, cut), self.between(cut, stop)


def read_recording(
    stimulus: Path,
    counts: Path | None,
    times: Path | None,
    frame_seconds: float,
    bins_per_frame: int,
    keys: tuple[str | None, str | None],
) -> Recording:
    """A recording from a stimulus file and either counts or rows of (cell, seconds).

    `keys` name the stimulus and the spikes in files that hold several arrays.
    """
    path = counts or times
    if path is None or (counts and times):
        raise ValueError("give the spikes as either `counts` or `times`")
    frames, spikes = read_array(stimulus, keys[0]), read_array(path, keys[1])
    try:
        if times:
            spikes = bin_spikes(
                spikes, len(frames) * bins_per_frame, frame_seconds / bins_per_frame
            )
        recording = Recording(frames, spikes)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    return replace(recording, bin_seconds=frame_seconds / recording.bins_per_frame)


def bin_spikes(events: Floats, bins: int, bin_seconds: float) -> Integers:
    """Counts (bins, cells) from rows of (cell, seconds), the cells in the order of their labels."""
    cell, seconds = labelled_times(events, bins * bin_seconds)
    cells = int(cell.max()) + 1
    if cells > _MOST_CELLS:
        raise ValueError(f"there are {cells} cells, and the limit is {_MOST_CELLS}")
    index = bin_of(seconds, bin_seconds).clip(max=bins - 1)
    return np.bincount(index * cells + cell, minlength=bins * cells).reshape(bins, cells)


def labelled_times(events: Floats, duration: float) -> tuple[Integers, Floats]:
    """Rows of (label, seconds) as the labels' ranks and the times. A vector has one label."""
    events = as_columns(finite(events, "the spike times"))
    seconds = events[:, -1]
    labels = events[:, 0] if events.shape[1] > 1 else np.zeros(len(events))
    if events.shape[1] > 2 or not len(events) or (labels % 1).any():
        raise ValueError("spike times must be rows of two columns: a whole number, then seconds")
    if seconds.min() < 0 or seconds.max() > duration * (1 + 1e-9):
        raise ValueError(
            f"the spike times run from {seconds.min():g} to {seconds.max():g}, but must be in "
            f"seconds from 0 to {duration:g}"
        )
    return np.unique(labels, return_inverse=True)[1], seconds


def bin_of(seconds: Floats, width: float) -> Integers:
    """Each time's bin. A time on an edge goes to the later bin, however it was rounded."""
    return np.floor(seconds / width + 1e-6).astype(np.intp)
