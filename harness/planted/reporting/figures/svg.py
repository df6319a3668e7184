"""Tiles, and the figures that are made of them. Lengths are in CSS pixels."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from markupsafe import Markup
from rich.cells import cell_len

from planted.text import one_line, printable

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
        return f'<g transform="translate({x:g} {y:g})">{self.body}</g>' if x or y else self.body

    def inline(self) -> Markup:
        """An element of an HTML page."""
        return Markup(f"<svg {_ROOT.format(self.width, self.height)}>{self.body}</svg>")


@dataclass(frozen=True, eq=False)
class Figure:
    """Each block starts a new line, and its tiles wrap like words. So does the legend."""

    title: str
    blocks: Sequence[Sequence[Tile]]
    legend: Sequence[Tile]
    caption: str

    @property
    def is_single(self) -> bool:
        """Whether it has one plot, and so room for its legend at the side."""
        return sum(map(len, self.blocks)) == 1 and len(self.legend) <= 18

    def file(self) -> str:
        """The whole figure as an SVG document."""
        whole = stack(
            [_row(line) for block in self.blocks for line in _lines(block, PAGE)], GAP / 2
        )
        if self.is_single:
            whole = _row([whole, stack(self.legend)])
        else:
            whole = stack([whole, *map(_row, _lines(self.legend, whole.width + GAP))], 2)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f"{_ROOT.format(whole.width + 2 * GAP, whole.height + 2 * GAP)}>\n"
            f"<title>{escape(printable(self.title))}</title>\n"
            f'<rect width="100%" height="100%" fill="#fff"/>\n{whole.at(GAP, GAP)}\n</svg>\n'
        )


def stack(tiles: Sequence[Tile], gap: float = 0) -> Tile:
    """Tiles one under another."""
    *tops, height = accumulate((each.height + gap for each in tiles), initial=0.0)
    body = "\n".join(each.at(0, top) for each, top in zip(tiles, tops, strict=True))
    return Tile(max((each.width for each in tiles), default=0), height, body)


def _row(tiles: Sequence[Tile]) -> Tile:
    *lefts, width = accumulate((each.width + GAP for each in tiles), initial=0.0)
    body = "\n".join(each.at(left, 0) for each, left in zip(tiles, lefts, strict=True))
    return Tile(width - GAP, max(each.height for each in tiles), body)


def _lines(tiles: Sequence[Tile], room: float) -> list[list[Tile]]:
    """Wrap tiles. Four of one width make two lines of two, not three and one."""
    across = len(tiles)
    if len({each.width for each in tiles}) == 1:
        across = math.ceil(across / math.ceil(across / max(room // (tiles[0].width + GAP), 1)))
    lines: list[list[Tile]] = []
    used = math.inf
    for tile in tiles:
        if used + tile.width > room or len(lines[-1]) == across:
            lines.append([])
            used = 0
        lines[-1].append(tile)
        used += tile.width + GAP
    return lines


def text_width(words: str) -> int:
    """About the room that a text takes. The reader's machine picks the font."""
    narrow = sum(words.count(char) for char in " .,:;'|[]()-fijlrt")
    wide = sum(char.isupper() + (char in "mwMW%@…") for char in words)
    return math.ceil(FONT * (0.59 * cell_len(words) - 0.26 * narrow + 0.2 * wide))


def shortened(words: str, room: float) -> str:
    """One line that fits. Labels differ most at their ends, so the middle goes."""
    words = one_line(words)
    keep = min(len(words), int(room / 3)) // 2
    short = words
    while text_width(short) > room and keep > 1:
        keep -= 1
        short = f"{words[:keep]}…{words[-keep:]}"
    return short


def wrapped(words: str, room: float) -> list[str]:
    """A label on one line if it fits, and else on two, broken after a separator."""
    breaks = [found.end() for found in re.finditer(r"[ _,=-](?=.)|.(?=\[)", words[:200])]
    if text_width(words) <= room or not breaks:
        return [words]
    halves = ([words[:i], words[i:]] for i in breaks)
    return min(halves, key=lambda lines: max(map(text_width, lines)))


def text(x: float, y: float, words: str, room: float, attributes: str = "") -> str:
    """A line of text, which can be nothing but text."""
    spot = f'x="{x:.0f}" y="{y:.0f}" {attributes}'.strip()
    return f"<text {spot}>{escape(shortened(words, room), quote=False)}</text>"


def heading(words: str, room: float = 340) -> Tile:
    """A line in bold."""
    width = text_width(shortened(words, room / 1.1)) * 1.1
    return Tile(math.ceil(width) + 2, 18, text(0, 13, words, room / 1.1, 'font-weight="bold"'))


def subtitle(words: str) -> Tile:
    """A heading that stands clear of what is above it."""
    line = heading(words)
    return Tile(line.width, line.height + 6, line.at(0, 9))
