"""Panels of images. Each method's are one small PNG, which is enlarged without smoothing."""

import base64
import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from planted.pictures import Images
from planted.reporting.figures import svg
from planted.reporting.figures.panels import Entry, by_condition
from planted.reporting.figures.scales import Array
from planted.reporting.figures.svg import Figure, Tile
from planted.reporting.selection import sentences, shown_of, spread

MAX_CONDITIONS, MAX_IMAGES = 8, 64
# Pixels of one method's images, and of a whole report's. Noise takes about 0.8 bytes a pixel.
MOSAIC_PIXELS, REPORT_PIXELS = 40_000, 900_000
GREYS = 33
FEW, STRIP = 4, 20  # so few images sit side by side; up to a strip's, methods lie row under row
WIDE, LABEL = 484, 17


def draw_images(title: str, entries: Sequence[Entry[Images]], figures: int) -> Figure:
    """The planted images of each condition, then each method's. `figures` share the pixels."""
    conditions = by_condition(entries)
    pixels = max(
        sum(min(np.size(each.panel.images), MOSAIC_PIXELS) for each in group)
        for group in conditions
    )
    shown = spread(conditions, min(MAX_CONDITIONS, REPORT_PIXELS // figures // pixels))
    blocks: list[list[Tile]] = []
    plates = []
    for group in shown:
        heading, tiles = svg.heading(group[0].condition), _tiles(group)
        if FEW < max(len(np.asarray(each.panel.images)) for each in group) <= STRIP:
            plates.append(_stacked([heading, *tiles]))
        else:
            blocks += [[heading], tiles]
    first = entries[0].panel
    count = max(len(np.asarray(each.panel.images)) for each in entries)
    caption = sentences(
        "The first replicate.",
        "All have the planted image's scale."
        if first.shared_scale and first.planted is not None
        else "Each image has its own scale.",
        "Mid-grey is zero." * bool(first.signed),
        shown_of(len(shown), len(conditions), "pictured conditions"),
        shown_of(MAX_IMAGES, count, "images"),
    )
    return Figure(title, [*blocks, plates], caption)


def _tiles(group: Sequence[Entry[Images]]) -> list[Tile]:
    """Each method's images, after the planted ones wherever those change."""
    tiles, previous = [], None
    for entry in sorted(group, key=lambda each: each.panel.planted is None):
        panel = entry.panel
        planted = None if panel.planted is None else np.asarray(panel.planted)
        basis = planted if panel.shared_scale else None
        if planted is not None and not np.array_equal(planted, np.asarray(previous)):
            tiles.append(
                _tile("planted", greys(planted, panel.signed, basis), 'font-weight="bold"')
            )
            previous = planted
        tiles.append(_tile(entry.label, greys(np.asarray(panel.images), panel.signed, basis)))
    return tiles


def greys(images: Array, signed: bool, basis: Array | None) -> Array:
    """Images from 0 for black to 1 for white, each on its own scale or all on that of `basis`."""
    images = images[:MAX_IMAGES]
    values = images if basis is None else basis.reshape(1, 1, -1)
    low, high = values.min(axis=(1, 2), keepdims=True), values.max(axis=(1, 2), keepdims=True)
    if signed:
        high = np.maximum(-low, high)
        low = -high
    middle, span = (low + high) / 2, high - low
    return np.asarray(np.clip(0.5 + (images - middle) / np.where(span > 0, span, 1), 0, 1))


def _tile(label: str, images: Array, look: str = "") -> Tile:
    count, height, width = images.shape
    across = count if count <= STRIP else math.ceil(count / math.ceil(count / 16))
    down = math.ceil(count / across)
    side = (152 if max(height, width) >= 48 else 72) if count <= FEW else 48
    zoom = side / max(height, width)
    zoom = min(zoom, WIDE / (across * (width + 1) - 1))
    size = (round(zoom * (n * (pixels + 1) - 1)) for n, pixels in ((across, width), (down, height)))
    shown_width, shown_height = (max(each, 8) for each in size)
    image = (
        f'<image y="{LABEL}" width="{shown_width}" height="{shown_height}" '
        'preserveAspectRatio="none" image-rendering="optimizeSpeed" '
        'style="image-rendering:pixelated" '
        f'xlink:href="data:image/png;base64,{_png(images, across, down)}"/>'
    )
    room = max(shown_width, 190)
    words = svg.text(0, 12, label, room, look)
    needed = svg.text_width(svg.shortened(label, room))
    return Tile(max(shown_width, needed), LABEL + shown_height + 3, words + image)


def _png(images: Array, across: int, down: int) -> str:
    """The images in a grid, with a white pixel between them, in base 64."""
    shrink = math.ceil(math.sqrt(images.size / MOSAIC_PIXELS))
    if shrink > 1:
        images = np.array([Image.fromarray(x.astype(np.float32)).reduce(shrink) for x in images])
    count, height, width = images.shape
    cells = np.ones((down * across, height + 1, width + 1))
    cells[:count, :height, :width] = images
    grid = cells.reshape(down, across, height + 1, width + 1).swapaxes(1, 2)
    mosaic = grid.reshape(down * (height + 1), -1)[:-1, :-1]
    levels = np.round(np.round(mosaic * (GREYS - 1)) * 255 / (GREYS - 1)).astype(np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(levels).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def _stacked(tiles: Sequence[Tile]) -> Tile:
    tops = np.cumsum([0, *(each.height for each in tiles)])
    body = "".join(each.at(0, top) for each, top in zip(tiles, tops, strict=False))
    return Tile(max(each.width for each in tiles), float(tops[-1]) + 6, body)
