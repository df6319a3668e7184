from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import color, data, util

from planted_stimuli.images import CREDITS, dead_leaves, leaves, patches, photographs, split_images


def numbered(shapes):
    """Images in which no two pixels are alike."""
    return [
        np.arange(height * width, dtype=np.float32).reshape(height, width) + 10_000 * index
        for index, (height, width) in enumerate(shapes)
    ]


def test_the_photographs_are_scikit_images_in_grey():
    assert len(photographs()) == 8
    for name, image in zip(CREDITS, photographs(), strict=True):
        original = getattr(data, Path(name).stem)()
        grey = color.rgb2gray(original) if original.ndim == 3 else util.img_as_float(original)
        assert np.abs(image - grey).max() < 1e-6
        assert image.dtype == np.float32
        assert not image.flags.writeable


def test_patches_are_windows_and_every_position_is_equally_likely():
    images = numbered([(4, 5), (2, 9), (3, 3)])
    windows = [images[0][y : y + 3, x : x + 3] for y in range(2) for x in range(3)] + [images[2]]
    drawn = patches(np.random.default_rng(0), images, 7000, 3)
    assert drawn.dtype == np.float32
    # The first half alone, which would show any order by image.
    found, counts = np.unique(drawn[:3500], axis=0, return_counts=True)
    np.testing.assert_array_equal(found, np.reshape(windows, (7, 9)))
    np.testing.assert_allclose(counts, 500, atol=80)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    shapes=st.lists(st.tuples(st.integers(6, 60), st.integers(12, 60)), min_size=1, max_size=3),
    side=st.integers(1, 6),
    held_out=st.floats(0.05, 0.95),
    seed=st.integers(0, 99),
)
def test_a_split_puts_each_pixel_in_exactly_one_part(shapes, side, held_out, seed):
    images = numbered(shapes)
    training, aside = split_images(np.random.default_rng(seed), images, side, held_out)
    tiles = training + aside
    assert min(len(training), len(aside)) >= 1
    assert abs(len(aside) - held_out * len(tiles)) <= 1
    assert min(min(tile.shape) for tile in tiles) >= side
    np.testing.assert_array_equal(
        np.sort(np.concatenate(tiles, axis=None)), np.concatenate(images, axis=None)
    )


def test_images_that_are_too_small_are_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="no image is as large as a 8×8 patch"):
        patches(rng, numbered([(7, 20)]), 1, 8)
    with pytest.raises(ValueError, match="two separate 8×8 patches"):
        split_images(rng, numbered([(15, 15)]), 8)


def test_dead_leaves_match_discs_painted_one_by_one(monkeypatch):
    monkeypatch.setattr(leaves, "BLUR", 0)
    monkeypatch.setattr(leaves, "NOISE", 0)
    side, rng = 24, np.random.default_rng(3)
    rows, columns = np.mgrid[:side, :side]
    top, laid = np.full((side, side), -1), 0
    while top.min() < 0:
        radii = rng.uniform(100.0**-2, 2.0**-2, leaves.BATCH) ** -0.5
        for radius, y, x in zip(
            radii, *rng.uniform(-100, side + 100, (2, len(radii))), strict=True
        ):
            if max(-x, -y, x - side, y - side) < radius:
                top[(top < 0) & (np.hypot(rows - y, columns - x) < radius)] = laid
            laid += 1
    painted = rng.lognormal(size=laid)[top]
    np.testing.assert_allclose(dead_leaves(np.random.default_rng(3), side), painted, rtol=1e-6)


def test_dead_leaves_have_the_power_spectrum_of_natural_images():
    image = dead_leaves(np.random.default_rng(0), 256, spread=0.5)
    power = np.abs(np.fft.fft2(image)) ** 2
    frequency = np.hypot(*np.meshgrid(*2 * [np.fft.fftfreq(256)]))
    band = (frequency > 0.02) & (frequency < 0.12)
    slope = np.polyfit(np.log(frequency[band]), np.log(power[band]), 1)[0]
    assert slope == pytest.approx(-2, abs=0.4)
