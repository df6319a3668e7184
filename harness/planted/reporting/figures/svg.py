"""Tiles, and the figures that are made of them. Lengths are in CSS pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from markupsafe import Markup
from rich.cells import cell_len

from planted.text import printable

PAGE, GAP = 1000, 12
FONT = 12
INK, MUTED = "#1c2024", "#60666e"
_ROOT = (
    'viewBox="0 0 {0:g} {1:g}" width="{0:g}" height="{1:g}" stroke-linejoin="round" '
    f'font-family="Helvetica,Arial,Liberation Sans,sans-serif" font-size="{FONT}" fill="{INK}"'
)


@dataclass(frozen=True)
class Tile:
    """SVG elements that fill a rectangle."""

    width: float
    height: float
    body: str

    def at(self, x: float, y: float) -> str:
        """The elements, moved."""
        return f'<g transform="translate({x:g} {y:g})">{self.body}</g>'

    def inline(self) -> Markup:
        """An element of an HTML page."""
        return Markup(f"<svg {_ROOT.format(self.width, self.height)}>{self.body}</svg>")


@dataclass(frozen=True, eq=False)
class Figure:
    """Each block starts a new line, and its tiles wrap like words."""

    title: str
    blocks: Sequence[Sequence[Tile]]
    caption: str

    def file(self) -> str:
        """The whole figure as an SVG document."""
        placed, width, y = [], 0.0, float(GAP)
        for line in (line for block in self.blocks for line in _lines(block)):
            x = float(GAP)
            for tile in line:
                placed.append(tile.at(x, y))
                x += tile.width + GAP
            width, y = max(width, x), y + max(tile.height for tile in line) + GAP / 2
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f"{_ROOT.format(width, y)}>\n<title>{escape(printable(self.title))}</title>\n"
            '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(placed) + "\n</svg>\n"
        )


def _lines(tiles: Sequence[Tile]) -> list[list[Tile]]:
    """Wrap at the page's width. Four plots make two lines of two, not three and one."""
    if not tiles:
        return []
    fit = max(PAGE // (max(each.width for each in tiles) + GAP), 1)
    is_grid = len({each.width for each in tiles}) == 1
    across = math.ceil(len(tiles) / math.ceil(len(tiles) / fit)) if is_grid else len(tiles)
    lines: list[list[Tile]] = [[]]
    for tile in tiles:
        used = sum(each.width + GAP for each in lines[-1])
        if lines[-1] and (len(lines[-1]) == across or used + tile.width > PAGE):
            lines.append([])
        lines[-1].append(tile)
    return lines


def text_width(words: str) -> int:
    """About the room that a text takes. The reader's machine picks the font."""
    narrow = sum(words.count(char) for char in " .,:;'|[]()-fijlrt")
    return math.ceil(FONT * (0.6 * cell_len(words) - 0.26 * narrow))


def shortened(words: str, room: float) -> str:
    """One line that fits. Labels differ most at their ends, so the middle goes."""
    words = printable(" ".join(words.split()))
    keep = min(len(words), int(room)) // 2
    short = words
    while text_width(short) > room and keep > 1:
        keep -= 1
        short = f"{words[:keep]}…{words[-keep:]}"
    return short


def text(x: float, y: float, words: str, room: float, attributes: str = "") -> str:
    """A line of text, which can be nothing but text."""
    spot = f'x="{x:.0f}" y="{y:.0f}" {attributes}'.strip()
    return f"<text {spot}>{escape(shortened(words, room), quote=False)}</text>"


def heading(words: str, room: float = 340) -> Tile:
    """A line in bold."""
    width = text_width(shortened(words, room / 1.1)) * 1.1
    return Tile(math.ceil(width) + 2, 18, text(0, 13, words, room / 1.1, 'font-weight="bold"'))
