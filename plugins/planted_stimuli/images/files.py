"""Users' image files, as grey arrays."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
LUMA = np.array([0.2125, 0.7154, 0.0721], np.float32)  # Rec. 709


def read_images(path: Path | str) -> list[NDArray[np.float32]]:
    """The image in a file, or all those in and below a folder by name, as upright grey arrays.

    Integer pixels are scaled so that black is 0 and white is 1. Colour becomes luma, and what is
    transparent is laid over white. In a folder, hidden files and other kinds are passed over.
    """
    path = Path(path)
    if not path.exists():
        raise ValueError(f"{path}: there is no such file or folder")
    files = _image_files(path) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path}: the folder holds no image ({', '.join(SUFFIXES)})")
    return [_read(file) for file in files]


def _image_files(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )


def _read(file: Path) -> NDArray[np.float32]:
    from PIL import Image, ImageOps

    try:
        with Image.open(file) as image:
            grey = _grey(ImageOps.exif_transpose(image))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{file}: cannot be read as an image ({error})") from error
    if not np.isfinite(grey).all():
        raise ValueError(f"{file}: the image holds NaN or infinite pixels")
    return grey


def _grey(image: Image) -> NDArray[np.float32]:
    if image.mode == "F":
        return np.array(image, np.float32)
    if image.mode.startswith("I"):
        return np.array(image, np.float32) / np.float32(65535)
    rgba = np.asarray(image.convert("RGBA"), np.float32) / np.float32(255)
    alpha = rgba[..., 3]
    return np.asarray(rgba[..., :3] @ LUMA * alpha + (1 - alpha), np.float32)
