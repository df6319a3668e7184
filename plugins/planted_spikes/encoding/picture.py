"""Receptive fields, connectivity, spike filters, the link, and the simulated responses."""

import numpy as np

import planted
from planted_spikes.arrays import Floats
from planted_spikes.encoding.predictions import free_run
from planted_spikes.encoding.recovery import spatial_profiles
from planted_spikes.encoding.task import Truth, population
from planted_spikes.glm.link import Link
from planted_spikes.networks.model import Network
from planted_spikes.networks.recording import Recording

_FIELDS = 12
_FRAMES = 125


@population.picture
def network_picture(
    estimate: Network, problem: planted.Problem[Recording, Truth]
) -> list[planted.Images | planted.Curves]:
    """The fitted filters and responses beside the planted ones."""
    truth, true = problem.truth, problem.truth.network
    step = 1000 * estimate.bin_seconds
    drives = np.linspace(-3, 3, 61)
    panels: list[planted.Images | planted.Curves] = [
        planted.Images(
            "Receptive fields",
            spatial_profiles(estimate, true or estimate)[:_FIELDS],
            spatial_profiles(true, true)[:_FIELDS] if true else None,
        ),
        planted.Images(
            "Summed coupling from each cell (column) to each other (row)",
            estimate.between_cells.sum(axis=2)[None],
            true.between_cells.sum(axis=2)[None] if true else None,
            shared_scale=true is not None,
        ),
        planted.Curves(
            "Filters from the first two cells to the first",
            step * np.arange(1, problem.data.memory + 1),
            np.exp(estimate.coupling[0, :2]),
            np.exp(true.coupling[0, :2]) if true else None,
            x_label="time after a spike (ms)",
            y_label="gain",
        ),
        planted.Curves(
            "Link of the first cell",
            drives,
            _link(estimate, truth.probe, drives),
            _link(true, truth.probe, drives) if true else None,
            x_label="stimulus drive (deviations)",
            y_label="rate (Hz)",
        ),
    ]
    if (ours := free_run(estimate, truth)) is None:
        return panels
    if len(estimate.baselines) > 1:
        lags = np.arange(1 - len(ours.pairs), len(ours.pairs))
        curves = (np.r_[s.pairs[:0:-1, 1, 0], s.pairs[:, 0, 1]] for s in (ours, truth.statistics))
        fitted, recorded = map(np.nan_to_num, curves)
        title = "Cross-correlogram of the first two cells"
        panels.append(planted.Curves(title, step * lags, fitted, recorded, "lag (ms)", "excess"))
    if ours.psth is not None and truth.statistics.psth is not None:
        frame = estimate.bin_seconds * estimate.bins_per_frame
        fitted, recorded = (
            ours.psth[:_FRAMES, 0] / frame,
            truth.statistics.psth[:_FRAMES, 0] / frame,
        )
        times = frame * np.arange(len(fitted))
        title = "PSTH of the first cell"
        panels.append(planted.Curves(title, times, fitted, recorded, "time (s)", "rate (Hz)"))
    return panels


def _link(network: Network, stimulus: Floats, deviations: Floats) -> Floats:
    drive = network.stimulus_drive(stimulus)[:, 0]
    link = (network.link or Link.exponential(1)).of(np.array([0]))
    rates: Floats = np.exp(link((drive.mean() + drive.std() * deviations)[:, None])[0][:, 0])
    return rates / network.bin_seconds
