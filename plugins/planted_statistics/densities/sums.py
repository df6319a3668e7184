"""Two ways to the logarithm of a sum of Gaussian kernels on whitened samples."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from planted_statistics.densities.cells import KERNEL, Grid, tallied
from planted_statistics.samples import Array

KERNELS = [KERNEL, "planted_statistics.densities.kernels.raster"]

_CHUNK = 2**17  # Pairs at a time: they fit the processor's cache.
_NODES_PER_WIDTH = 4
_REACH = 6 * _NODES_PER_WIDTH
_MOST_NODES = 2**19


def direct_sum(points: Array, width: float) -> Callable[[Array], Array]:
    """Visit every sample for each query."""
    return lambda rows: _log_sum(rows, points, np.full(len(points), 1 / len(points)), width**2)


def gathered_sum(points: Array, width: float) -> Callable[[Array], Array]:
    """Share the samples among the nodes of a raster, and visit those within six widths.

    Where that finds too little, far from the samples or off the raster, the query visits the mean
    of the samples in each occupied cell instead.
    """
    from planted_statistics.densities.kernels.raster import gather, smooth

    (samples, dimensions), spacing = points.shape, width / _NODES_PER_WIDTH
    columns = np.ascontiguousarray(points.T)
    low, high = columns.min(axis=1), columns.max(axis=1)
    # The raster covers the samples with a margin, or else the middle of them.
    half = _MOST_NODES ** (1 / dimensions) / 2
    first = np.maximum(low / spacing - 2 * _REACH, -half)
    shape = (np.minimum(high / spacing + 2 * _REACH, half) - first).astype(int)

    def places(table: Array) -> Array:
        plane = np.zeros((2, len(table)))
        plane[-dimensions:] = table.T / spacing - first[:, None]
        return plane.T

    raster = np.atleast_2d(np.zeros(shape))
    gather(places(columns.T), raster)
    variance = _NODES_PER_WIDTH**2 - 1 / 6  # The gathering has smoothed that much already.
    # Samples out of reach add under e⁻¹⁷ each. Half of them would have to crowd there to add 1%.
    faint = max(50 * samples * np.exp(-17), 0.01)
    scale = samples * (2 * np.pi * variance * spacing**2) ** (dimensions / 2)

    @cache
    def centroids() -> tuple[Array, Array]:
        tally = tallied(points, Grid(low, high, np.ceil((high - low) / spacing)))
        slots, occupied = tally.slots(points), np.flatnonzero(tally.counts)
        sums = np.transpose([np.bincount(slots, column)[occupied] for column in columns])
        return sums / tally.counts[occupied, None], tally.counts[occupied] / samples

    def log_pdf(rows: Array) -> Array:
        sums = smooth(places(rows), raster, variance, _REACH)
        logs: Array = np.log(np.maximum(sums, faint) / scale)
        if (far := sums < faint).any():
            logs[far] = _log_sum(rows[far], *centroids(), width**2)
        return logs

    return log_pdf


def closeness(rows: Array, centres: Array, variance: float = 1.0) -> Iterator[Array]:
    """(‖z‖² − ‖z − c‖²)/2σ² = (zᵀc − ‖c‖²/2)/σ², (rows z, centres c), a few rows at a time."""
    right = np.vstack([centres.T, -np.einsum("ij,ij->i", centres, centres) / 2]) / variance
    left, step = np.column_stack([rows, np.ones(len(rows))]), max(_CHUNK // len(centres), 4)
    return (left[start : start + step] @ right for start in range(0, len(rows), step))


def _log_sum(rows: Array, centres: Array, weights: Array, variance: float) -> Array:
    """ln Σⱼ wⱼ·N(z; cⱼ, variance·I) for each row z."""
    logs, shares = [], weights.astype(np.float32)
    for exponents in closeness(rows, centres, variance):
        peaks = exponents.max(axis=1)
        exponents -= peaks[:, None]
        # Below the peak, single precision loses only parts in a million. Underflow is slow.
        below = np.maximum(exponents, -50, out=exponents).astype(np.float32)
        logs.append(peaks + np.log(np.exp(below, out=below) @ shares, dtype=float))
    rest = np.einsum("ij,ij->i", rows, rows) / variance + rows.shape[1] * np.log(
        2 * np.pi * variance
    )
    return np.asarray(np.concatenate(logs) - rest / 2)
