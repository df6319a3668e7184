"""Histogram and kernel estimates, with widths chosen by leaving out one count at a time.

For a smoother S of counts y, ‖Sy‖² − 2(yᵀSy − Σ Sᵢᵢyᵢ) estimates the squared error up to a
constant (Shimazaki and Shinomoto, 2007 and 2010).
"""

from functools import partial

import numpy as np
import scipy

from planted_spikes.arrays import Floats, Positive
from planted_spikes.trains.empirical import describe
from planted_spikes.trains.task import Description, Trains, point_process

_WIDTHS = 50
_LOWEST, _BAND = 128, 512  # frequencies that are weighed at a time


@point_process.method
def psth(data: Trains, rng: np.random.Generator, *, width: Positive | None = None) -> Description:
    """Histograms. The rate's has bins of `width` s; by default each curve's width is chosen."""
    return describe(data, coarsen, partial(coarsen, width=width and width / data.width))


@point_process.method
def kernel(data: Trains, rng: np.random.Generator, *, width: Positive | None = None) -> Description:
    """Gaussian kernels. The rate's has the deviation `width` s; by default each is chosen."""
    return describe(data, blur, partial(blur, width=width and width / data.width))


def coarsen(counts: Floats, width: float | None = None) -> Floats:
    """The mean count over each of equal runs of about `width` bins."""

    def runs(number: int) -> tuple[Floats, Floats]:
        edges = np.arange(number + 1) * len(counts) // number
        return np.add.reduceat(counts, edges[:-1]), np.diff(edges)

    def risk(number: int) -> float:
        sums, sizes = runs(number)
        return float(np.sum((2 * sums - sums**2) / sizes))

    if width is None:
        number = min(np.unique(np.geomspace(1, len(counts), _WIDTHS).round().astype(int)), key=risk)
    else:
        number = np.clip(round(len(counts) / width), 1, len(counts))
    sums, sizes = runs(number)
    return np.repeat(sums / sizes, sizes.astype(int))


def blur(counts: Floats, width: float | None = None) -> Floats:
    """The counts under a Gaussian of deviation `width` bins, reflected at the ends.

    The kernel is the discrete Gaussian, which the cosine transform diagonalises exactly.
    """
    size = len(counts)
    spectrum = scipy.fft.dct(counts, norm="ortho")
    roughness = 1 - np.cos(np.pi * np.arange(size) / size)
    if width is None:
        # A cosine's square has twice its frequency, which gives Σᵢ yᵢ basisₖ(i)² for every k.
        plain = scipy.fft.dct(counts) / 2
        noise = (plain[0] + np.r_[0, plain[1:], 0, -plain[:0:-1]][::2]) / size
        widths, risks = np.geomspace(0.1, 2 * size, _WIDTHS), np.zeros(_WIDTHS)
        for band in np.split(np.arange(size), range(_LOWEST, size, _BAND)):
            passing = (
                widths**2 * roughness[band[0]] < 30
            )  # the wider kernels let none of it through
            gain = np.exp(np.outer(-(widths[passing] ** 2), roughness[band]).clip(-30))
            power = spectrum[band] ** 2
            risks[passing] += gain**2 @ power + 2 * (gain @ (noise[band] - power))
        width = float(widths[risks.argmin()])
    smoothed: Floats = scipy.fft.idct(spectrum * np.exp(-(width**2) * roughness), norm="ortho")
    return smoothed.clip(0)
