"""The dead-leaves model: scale-invariant images with occlusion, and so with edges."""

import numpy as np
import scipy
from numpy.typing import NDArray

SMALLEST, LARGEST = 2.0, 100.0  # radii, in pixels
BLUR = 0.7  # pixels
NOISE = 0.01  # of the image's standard deviation
BATCH = 4096  # leaves laid at once


def dead_leaves(rng: np.random.Generator, side: int, *, spread: float = 1.0) -> NDArray[np.float32]:
    """One (side, side) image of opaque discs, piled up until no ground shows.

    Radii have density ∝ r⁻³ from 2 to 100 pixels. Intensities are log-normal, and `spread` is
    the standard deviation of their logarithm. A blur of 0.7 pixel and 1% pixel noise follow.
    """
    if side < 1:
        raise ValueError(f"an image needs a side of at least 1 pixel, not {side}")
    bare = np.iinfo(np.int32).max
    top = np.full(side * side, bare, np.int32)  # each pixel's leaf; a lower number lies on top
    laid = 0
    while top.max() == bare:
        pixels, leaves = _discs(rng, side)
        np.minimum.at(top, pixels, leaves + laid)
        laid += BATCH
    sharp = rng.lognormal(0.0, spread, laid).astype(np.float32)[top].reshape(side, side)
    image = scipy.ndimage.gaussian_filter(sharp, BLUR)
    noise = NOISE * image.std() * rng.standard_normal(image.shape, np.float32)
    return np.asarray(image + noise, np.float32)


def _discs(rng: np.random.Generator, side: int) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The flat index of each pixel that a batch of discs covers, and which disc covers it."""
    radius = rng.uniform(LARGEST**-2, SMALLEST**-2, BATCH) ** -0.5
    # Centres fall beyond the frame too, or its rim would see fewer large leaves.
    y, x = rng.uniform(-LARGEST, side + LARGEST, (2, BATCH))
    rows, heights = _spans(y, radius, side)
    disc = np.repeat(np.arange(BATCH, dtype=np.int32), heights)
    chord = np.sqrt(np.maximum(radius[disc] ** 2 - (rows - y[disc]) ** 2, 0))
    columns, widths = _spans(x[disc], chord, side)
    return np.repeat(rows * side, widths) + columns, np.repeat(disc, widths)


def _spans(
    centre: NDArray[np.float64], reach: NDArray[np.float64], side: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The integers of [0, side) within `reach` of each centre, end to end, and their counts."""
    start, stop = np.clip(np.ceil([centre - reach, centre + reach]), 0, side).astype(np.intp)
    counts = stop - start
    return np.arange(counts.sum()) + np.repeat(stop - counts.cumsum(), counts), counts
