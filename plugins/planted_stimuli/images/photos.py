"""Eight photographs that come with scikit-image, and so load offline."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from planted_stimuli.images.files import read_images

CREDITS = {
    "camera.png": "Lav Varshney, CC0",
    "chelsea.png": "Stefan van der Walt, CC0",
    "coffee.png": "Rachel Michetti, CC0",
    "grass.png": "linolafett, CC0",
    "gravel.png": "CC0Textures, CC0",
    "brick.png": "CC0Textures, CC0",
    "astronaut.png": "NASA, public domain",
    "rocket.jpg": "SpaceX, public domain",
}


@cache
def photographs() -> tuple[NDArray[np.float32], ...]:
    """The photographs of `CREDITS`, in its order: grey, from 0 to 1, and read-only."""
    folder = files("skimage") / "data"
    images = tuple(image for name in CREDITS for image in read_images(str(folder / name)))
    for image in images:
        image.flags.writeable = False
    return images
