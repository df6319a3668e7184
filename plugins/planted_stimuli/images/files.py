"""Users' image files, as grey arrays."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

SUFFIXES = (".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
LUMA = np.array([0.2125, 0.7154, 0.0721], np.float32)  # Rec. 709
MOST_PIXELS = 500_000_000  # 2 GB as float32
BITS_TAG, PLANAR_TAG = 258, 284  # of TIFF
REVERSED = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}  # N is native


def read_images(path: Path | str) -> list[NDArray[np.float32]]:
    """The image in a file, or all those in and below a folder by name, as upright grey arrays.

    Integer pixels are scaled so that black is 0 and white is 1. Colour becomes luma, and what is
    transparent is laid over white. Each page of a stack is an image. In a folder, hidden
    files and other kinds of file are passed over.
    """
    path = Path(path)
    files = _image_files(path)
    _require_few_pixels(path, sum(map(_pixel_count, files)))
    return [image for file in files for image in _read(file)]


def read_frames(path: Path | str, shape: tuple[int, ...] | None = None) -> NDArray[np.float32]:
    """The images of `read_images` as one array, (images, height, width).

    Each is stretched or averaged down to `shape`. Without that, they must be of one size.
    """
    from PIL import Image

    path = Path(path)
    if shape is not None and len(shape) != 2:
        raise ValueError(f"{path}: the `shape` of an image is [height, width], not {list(shape)}")
    files = _image_files(path)
    frames: list[NDArray[np.float32]] = []
    for file in files:
        for image in _read(file):
            if shape is not None:
                size = (shape[1], shape[0])
                frames.append(np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BOX)))
            elif frames and image.shape != frames[0].shape:
                raise ValueError(
                    f"{file}: its size is {image.shape}, but that of {files[0].name} is "
                    f"{frames[0].shape}; give a `shape` to bring all images to one size"
                )
            else:
                frames.append(image)
            _require_few_pixels(path, len(frames) * frames[0].size)
    return np.stack(frames)


def holds_images(path: Path | str) -> bool:
    """Whether this is a folder or an image file, and so no array."""
    return Path(path).is_dir() or Path(path).suffix.lower() in SUFFIXES


def _image_files(path: Path) -> list[Path]:
    if not path.exists():
        raise ValueError(f"{path}: there is no such file or folder")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise ValueError(f"{path}: the folder holds no image ({', '.join(SUFFIXES)})")
    return sorted(files, key=_counting_order)


def _counting_order(file: Path) -> list[str]:
    """A key under which frame2 comes before frame10."""
    return [re.sub("[0-9]+", lambda digits: digits[0].zfill(32), part) for part in file.parts]


def _require_few_pixels(path: Path, pixels: int) -> None:
    if pixels > MOST_PIXELS:
        raise ValueError(
            f"{path}: {pixels:,} pixels are more than the {MOST_PIXELS:,} that are read at once; "
            "use fewer or smaller images"
        )


@contextmanager
def _opened(file: Path) -> Iterator[ImageFile]:
    from PIL import Image

    try:
        with Image.open(file) as image:
            yield image
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise ValueError(f"{file}: cannot be read as an image ({error})") from error


def _pages(image: ImageFile) -> range:
    # A camera's JPEG may carry previews and depth maps, which are no further photographs.
    return range(1 if image.format == "MPO" else getattr(image, "n_frames", 1))


def _pixel_count(file: Path) -> int:
    with _opened(file) as image:
        return image.width * image.height * len(_pages(image))


def _read(file: Path) -> Iterator[NDArray[np.float32]]:
    with _opened(file) as image:
        for page in _pages(image):
            image.seek(page)
            grey = _grey(image, file)
            if not np.isfinite(grey).all():
                raise ValueError("it holds NaN or infinite pixels")
            yield grey


def _grey(image: ImageFile, file: Path) -> NDArray[np.float32]:
    if image.mode == "F":
        return np.array(_upright(image), np.float32)
    if image.mode.startswith("I"):
        return np.array(_upright(image), np.float32) / np.float32(65535)
    rgba = _rgba(image, file)
    white = np.float32(np.iinfo(rgba.dtype).max)
    luma = np.einsum("ijc,c->ij", rgba[..., :3], LUMA / white)
    alpha = rgba[..., 3] / white
    return np.asarray(luma * alpha + (1 - alpha), np.float32)


def _rgba(image: ImageFile, file: Path) -> NDArray[Any]:
    """(height, width, 4), of 8 or 16 bits.

    Pillow keeps only the high byte of 16-bit colour, which would leave a 12-bit camera sixteen
    levels. A second decoding, with the byte order reversed, yields the low byte.
    """
    layout = _layout(image.tile[0].args) if image.tile else ""
    tags = getattr(image, "tag_v2", {})
    if tags.get(PLANAR_TAG) == 2 and max(tags.get(BITS_TAG, [8])) > 8:
        raise ValueError("16-bit colour in separate planes is not read; save it interleaved")
    high = np.asarray(_upright(image).convert("RGBA"))
    if ";16" not in layout or layout.startswith("BGR"):  # BGR;16 is 16 bits for all three
        return high
    grey = layout == "LA;16B"  # has no reverse, but its four bytes can be read as they lie
    reverse = "RGBA" if grey else layout[:-1] + REVERSED[layout[-1]]
    with _opened(file) as again:
        again.seek(image.tell())
        again.tile = [tile._replace(args=_with_layout(tile.args, reverse)) for tile in again.tile]
        low = np.asarray(_upright(again).convert("RGBA"))
    return np.asarray(256 * high.astype(np.uint16) + (low[..., [1, 1, 1, 3]] if grey else low))


def _layout(args: Any) -> str:
    """Pillow's name for how the bytes of a pixel lie in the file."""
    return str(args[0] if isinstance(args, tuple) else args)


def _with_layout(args: Any, layout: str) -> Any:
    return (layout, *args[1:]) if isinstance(args, tuple) else layout


def _upright(image: Image) -> Image:
    from PIL import ImageOps

    return ImageOps.exif_transpose(image)
