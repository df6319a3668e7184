"""How well a network recovers the planted filters and edges. None of these apply to real data."""

import numpy as np

from planted_spikes.arrays import Floats
from planted_spikes.encoding.task import Truth, population
from planted_spikes.networks.model import Network


@population.metric(better="higher")
def filter_match(estimate: Network, truth: Truth) -> float | None:
    """Cosine between fitted and planted stimulus filters, averaged over cells."""
    if truth.network is None:
        return None
    ours, theirs = estimate.filters, truth.network.filters
    norms = np.linalg.norm(ours, axis=(1, 2)) * np.linalg.norm(theirs, axis=(1, 2))
    return float(np.mean((ours * theirs).sum(axis=(1, 2)) / np.where(norms > 0, norms, 1)))


@population.metric(better=None)
def field_width(estimate: Network, truth: Truth) -> float | None:
    """Width of the fitted receptive fields over that of the planted ones."""
    if truth.network is None or not estimate.filters.any(axis=(1, 2)).all():
        return None
    planted = spatial_profiles(truth.network, truth.network)
    side = planted.shape[1]
    pixels = np.indices((side, side))
    energy = planted.clip(0) ** 2
    centres = np.einsum("cyx,dyx->cd", energy, pixels) / energy.sum(axis=(1, 2))[:, None]
    squared = ((pixels - centres[:, :, None, None]) ** 2).sum(axis=1)
    # The width is that of the Gaussian about the planted centre that fits best.
    widths = np.geomspace(0.2, side, 1000)
    gaussians = np.exp(-squared / (2 * widths[:, None, None, None] ** 2))
    gaussians /= np.linalg.norm(gaussians, axis=(2, 3), keepdims=True)
    ours, theirs = (
        widths[np.einsum("wcyx,cyx->wc", gaussians, fields).argmax(axis=0)]
        for fields in (spatial_profiles(estimate, truth.network), planted)
    )
    return float(np.mean(ours / theirs))


@population.metric(better="lower")
def coupling_error(estimate: Network, truth: Truth) -> float | None:
    """Root mean square error of the filters between cells."""
    if truth.network is None:
        return None
    return float(np.sqrt(np.mean(_between(estimate.coupling - truth.network.coupling) ** 2)))


@population.metric(better="lower")
def false_coupling(estimate: Network, truth: Truth) -> float | None:
    """Size of the mean filter, summed over lags, between cells that are not connected."""
    if truth.network is None or (edges := _strengths(truth.network) > 0).all():
        return None
    return float(abs(_between(estimate.coupling)[~edges].sum(axis=1).mean()))


@population.metric(better="higher")
def connectivity_auc(estimate: Network, truth: Truth) -> float | None:
    """Chance that a planted edge has a larger fitted filter than an absent one."""
    if truth.network is None or (edges := _strengths(truth.network) > 0).all() or not edges.any():
        return None
    ours = _strengths(estimate)
    return float(np.mean(1 + np.sign(np.subtract.outer(ours[edges], ours[~edges]))) / 2)


@population.metric(better="higher")
def edge_precision(estimate: Network, truth: Truth) -> float | None:
    """Share of the selected edges, those with any weight, that were planted."""
    if truth.network is None or not (selected := _strengths(estimate) > 0).any():
        return None
    return float(np.mean(_strengths(truth.network)[selected] > 0))


@population.metric(better="higher")
def edge_recall(estimate: Network, truth: Truth) -> float | None:
    """Share of the planted edges that were selected."""
    if truth.network is None or not (edges := _strengths(truth.network) > 0).any():
        return None
    return float(np.mean(_strengths(estimate)[edges] > 0))


def spatial_profiles(network: Network, guide: Network) -> Floats:
    """Each filter's leading spatial pattern as a square image, its centre (by `guide`) positive."""
    ours, theirs = (
        np.linalg.svd(n.filters, full_matrices=False).Vh[:, 0] for n in (network, guide)
    )
    peaks = np.take_along_axis(theirs, abs(theirs).argmax(axis=1, keepdims=True), axis=1)
    signs = np.where((ours * theirs * peaks).sum(axis=1) < 0, -1, 1) * network.filters.any(
        axis=(1, 2)
    )
    side = round(np.sqrt(ours.shape[1]))
    rows = side if side**2 == ours.shape[1] else 1
    profiles: Floats = (signs[:, None] * ours).reshape(len(ours), rows, -1)
    return profiles


def _between(coupling: Floats) -> Floats:
    return coupling[~np.eye(len(coupling), dtype=bool)]


def _strengths(network: Network) -> Floats:
    strengths: Floats = np.linalg.norm(_between(network.coupling), axis=1)
    return strengths
