"""The libraries' own versions of the methods that are written here."""

import numpy as np
import scipy
from numpy.random import Generator

import planted
from planted_statistics.densities.counting import grids
from planted_statistics.densities.task import Density, density
from planted_statistics.densities.whitening import whitened
from planted_statistics.samples import Array, Positive, as_samples

_MOST_CELLS = 10**7


@density.method(requires=["scipy.stats"])
def scipy_kernel(data: Array, rng: Generator) -> Density:
    """SciPy's gaussian_kde, with Scott's rule."""
    points, frame = whitened(data)
    estimate = scipy.stats.gaussian_kde(points.T)

    def log_pdf(rows: Array) -> Array:
        # Its pdf is faster than its logpdf, which is needed only on underflow.
        values = estimate.pdf(rows.T)
        logs, far = np.log(np.maximum(values, 1e-300)), values < 1e-300
        logs[far] = estimate.logpdf(rows[far].T)
        return np.asarray(logs)

    return Density(frame.carry(log_pdf))


@density.method(requires={"sklearn.neighbors": "scikit-learn"})
def sklearn_kernel(data: Array, rng: Generator) -> Density:
    """scikit-learn's KernelDensity on whitened samples, with Scott's rule, to within 0.1%."""
    from sklearn.neighbors import KernelDensity

    points, frame = whitened(data)
    estimate = KernelDensity(bandwidth="scott", rtol=1e-3).fit(points)
    return Density(frame.carry(estimate.score_samples))


@density.method
def numpy_histogram(data: Array, rng: Generator, *, width: Positive = 1.0) -> Density:
    """NumPy's histogram on the cells of `histogram`. It keeps them all, so at most 10⁷."""
    points = as_samples(data)
    (grid,) = grids(points, [width])
    if (cells := np.prod(grid.bins + 2)) > _MOST_CELLS:
        raise planted.NotApplicable(f"the grid would have {cells:.2g} cells")
    bins = grid.bins.astype(int)
    if len(bins) == 1:  # This one need not search for each sample's cell.
        counts = np.histogram(points, bins[0])[0].astype(float)
    else:
        counts = np.histogramdd(points, bins)[0]
    return grid.density(lambda cells: counts[tuple(cells.astype(int).T)], len(points))
