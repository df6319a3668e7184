"""Patches of images, and training and held-out parts that share no pixel."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Image = NDArray[np.float32]

TILE = 4  # a tile's side, in patches
MOST_TILES = 32  # along one side of an image, past which the tiles grow


def patches(rng: np.random.Generator, images: Sequence[Image], count: int, side: int) -> Image:
    """Random square patches, (count, side * side), in random order.

    Every position in every image is equally likely, so patches may overlap, and an image that is
    smaller than a patch gives none.
    """
    windows = [sliding_window_view(image, (side, side)) for image in _fitting(images, side)]
    positions = np.array([len(view) * view.shape[1] for view in windows])
    counts = rng.multinomial(count, positions / positions.sum())
    places = np.split(rng.permutation(count), counts.cumsum()[:-1])
    drawn = np.empty((count, side, side), np.float32)
    for view, total, place in zip(windows, positions, places, strict=True):
        drawn[place] = view[np.divmod(rng.integers(total, size=len(place)), view.shape[1])]
    return drawn.reshape(count, side * side)


def split_images(
    rng: np.random.Generator, images: Sequence[Image], side: int, held_out: float = 0.5
) -> tuple[list[Image], list[Image]]:
    """Training and held-out tiles, which share no pixel, to draw `patches` of `side` from.

    Each image is cut into tiles about four patches wide, and the fraction `held_out` of its
    tiles is set aside at random, so that the two parts have like statistics.
    """
    if not 0 < held_out < 1:
        raise ValueError(f"the held-out fraction must lie between 0 and 1, not {held_out}")
    tiles = []
    for image in _fitting(images, side):
        down, across = (_cuts(length, side) for length in image.shape)
        cut = [
            image[top:bottom, left:right]
            for top, bottom in pairwise(down)
            for left, right in pairwise(across)
        ]
        tiles += [cut[index] for index in rng.permutation(len(cut))]
    if len(tiles) < 2:
        raise ValueError(f"the images are too small to hold two separate {side}×{side} patches")
    # Evenly spaced picks from the shuffled tiles give every image its share.
    count = min(max(round(held_out * len(tiles)), 1), len(tiles) - 1)
    aside = set(((np.arange(count) + rng.random()) * len(tiles) / count).astype(int).tolist())
    training = [tile for index, tile in enumerate(tiles) if index not in aside]
    return training, [tiles[index] for index in sorted(aside)]


def _cuts(length: int, side: int) -> list[int]:
    """Edges of tiles along one axis: at least two tiles, if two patches fit."""
    count = max(min(length // (TILE * side), MOST_TILES), min(length // side, 2))
    return [length * index // count for index in range(count + 1)]


def _fitting(images: Sequence[Image], side: int) -> list[Image]:
    if side < 1:
        raise ValueError(f"a patch needs a side of at least 1 pixel, not {side}")
    if any(np.ndim(image) != 2 for image in images):
        raise ValueError("expected a list of 2-D grey images")
    if fitting := [image for image in images if min(image.shape) >= side]:
        return fitting
    raise ValueError(f"no image is as large as a {side}×{side} patch")
