"""The mean response of a population, and its correlations in pairs and triplets."""

from dataclasses import dataclass

import numpy as np

from planted_spikes.arrays import Floats, Integers
from planted_spikes.networks.model import Network
from planted_spikes.networks.sampling import respond

PAIR_LAGS = 10  # bins
_WINDOW = 5  # bins in which a triplet's spikes coincide
_BINS = 100_000  # simulated in all, over the repeats


@dataclass(frozen=True, eq=False)
class Statistics:
    """Correlations are coincidences over those of independent steady cells, less one.

    `pairs[τ, i, j]` has cell j firing τ bins after cell i. `triplets` holds each three cells in
    one window, and each two with the third in the window before or after. `psth` is the mean
    count (frames, cells), where the stimulus was repeated.
    """

    pairs: Floats
    triplets: Floats
    psth: Floats | None = None


def correlations(spikes: Integers) -> tuple[Floats, Floats]:
    """The pair and triplet correlations of counts (trials, bins, cells); NaN for a silent cell."""
    trials, bins, cells = spikes.shape
    counts = spikes.astype(np.float32)
    mean = counts.mean(axis=(0, 1), dtype=np.float64)
    counts /= np.where(mean > 0, mean, 1).astype(np.float32)
    pairs = np.array(
        [
            (counts[:, : bins - lag].swapaxes(1, 2) @ counts[:, lag:]).mean(axis=0) / (bins - lag)
            for lag in range(min(PAIR_LAGS + 1, bins))
        ]
    )
    windows = counts[:, : bins // _WINDOW * _WINDOW].reshape(trials, -1, _WINDOW, cells).mean(2)
    middle = windows[:, 1:-1].reshape(-1, cells)
    around = np.stack([windows[:, :-2], windows[:, 1:-1], windows[:, 2:]], axis=2)
    triplets = np.empty((cells, cells, 3 * cells), np.float32)
    for i in range(cells):
        rows = np.flatnonzero(middle[:, i])
        third = around.reshape(-1, 3 * cells)[rows]
        triplets[i] = (middle[rows] * middle[rows, i, None]).T @ third / max(1, len(middle))
    first, second, _, last = np.ogrid[:cells, :cells, :3, :cells]
    distinct = np.repeat((first < second) & (last != first) & (last != second), 3, axis=2)
    heard = np.where(mean > 0, 1.0, np.nan)
    triplets = triplets.reshape(distinct.shape) * heard[first] * heard[second] * heard[last]
    return pairs * np.outer(heard, heard) - 1, triplets[distinct] - 1


def simulate_statistics(network: Network, probe: Floats, rng: np.random.Generator) -> Statistics:
    """The statistics of a network that runs freely through repeats of the `probe` stimulus."""
    drive = network.stimulus_drive(probe)
    repeats = max(1, _BINS // len(drive))
    spikes, expected = respond(network, np.broadcast_to(drive, (repeats, *drive.shape)), rng)
    # Expected counts have the spikes' mean, with less noise.
    psth = expected.mean(axis=0).reshape(len(probe), -1, drive.shape[1]).sum(axis=1)
    return Statistics(*correlations(spikes), psth)
