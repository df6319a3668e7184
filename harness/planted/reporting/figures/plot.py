"""One matplotlib plot as a lean tile.

matplotlib draws the lines, bands and markers, straight onto a figure: its axes and its layout of
text are most of the cost of a small plot. Words never reach it, so none is read as a formula.
"""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from planted.reporting.figures import svg
from planted.reporting.figures.palette import Style
from planted.reporting.figures.scales import Scale

_SETTINGS: dict[Any, Any] = {
    "svg.hashsalt": "planted",
    "lines.scale_dashes": False,
    "lines.solid_capstyle": "butt",
    "path.simplify_threshold": 0.3,
}
ROOM = 190  # for the longest label of a row
_GRID, _FRAME = Style("", "#e6e8eb", width=1), Style("", "#8b9199", width=1)
_SMALL = f'font-size="11" fill="{svg.MUTED}"'


@contextmanager
def settings() -> Iterator[None]:
    """matplotlib's defaults and ours, whatever the user's are."""
    defaults = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    with matplotlib.rc_context(defaults | _SETTINGS):
        yield


class Plot:
    """A frame that takes lines, bands and points in the units of its scales.

    It is drawn under `settings`. With `rows`, these name the heights 0, 1, 2 … from the top down.
    """

    def __init__(
        self, title: str, x: Scale, y: Scale, size: tuple[int, int], rows: Sequence[str] = ()
    ) -> None:
        self.x, self.y, (self.width, self.height) = x, y, size
        self.top, self.bottom = 24 if title else 8, self.height - 40
        heights = y.labelled(self.bottom - self.top, upright=True)
        self.left = label_room(rows) if rows else 26 + label_room(list(heights.values()))
        self.right = self.width - 12
        self.figure = Figure((self.width / 72, self.height / 72), dpi=72, frameon=False)
        self.frame = Affine2D().scale(self.right - self.left, self.bottom - self.top)
        self.frame.translate(self.left, self.height - self.bottom)
        self.words: list[str] = []
        if title:
            heading = svg.heading(title, self.width)
            self.words.append(heading.at(min(self.left, self.width - heading.width), 0))
        self._axes(x.labelled(self.right - self.left, upright=False), heights, rows)

    def line(self, x: ArrayLike, y: ArrayLike, style: Style, **options: Any) -> None:
        """Join points. A NaN leaves a gap."""
        self._add(self.x.place(x), self.y.place(y), **style.line() | options)

    def points(self, x: ArrayLike, y: ArrayLike, style: Style, hollow: bool = False) -> None:
        """Mark points."""
        if np.size(x):
            self.line(x, y, style, linestyle="none", zorder=3, **style.points(hollow))

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style) -> None:
        """Shade between two lines, wherever both exist."""
        xs, lows, highs = self.x.place(x), self.y.place(low), self.y.place(high)
        known = np.flatnonzero(np.isfinite(lows + highs))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            if len(run) and (highs - lows)[run].max() > 0.004:
                corners = np.r_[np.c_[xs, lows][run], np.c_[xs, highs][run[::-1]]]
                look: dict[str, Any] = {"facecolor": style.colour, "alpha": 0.16, "linewidth": 0}
                self.figure.add_artist(Polygon(corners, transform=self.frame, zorder=1, **look))

    def note(self, y: float, words: str) -> None:
        """Small print in the middle of a row."""
        spot = (self.left + self.right) / 2, self._down(self.y.place(y)) + 4
        self.words.append(svg.text(*spot, words, 150, f'text-anchor="middle" {_SMALL}'))

    def tile(self) -> svg.Tile:
        """Draw it all."""
        buffer = io.StringIO()
        self.figure.savefig(buffer, format="svg", metadata={"Date": None})
        return svg.Tile(self.width, self.height, _lean(buffer.getvalue()) + "".join(self.words))

    def _axes(self, xs: dict[float, str], ys: dict[float, str], rows: Sequence[str]) -> None:
        across = [(x, y) for at in ys for x, y in ((0, at), (1, at), (np.nan, np.nan))]
        up = [(x, y) for at in xs for x, y in ((at, 0), (at, 1), (np.nan, np.nan))]
        self._add(*np.reshape(across + up, (-1, 2)).T, zorder=0, **_GRID.line())
        self._add([0, 0, 1], [1, 0, 0], zorder=0, **_FRAME.line())
        length, middle = self.right - self.left, (self.top + self.bottom) / 2
        under = [svg.text(self.left + at * length, self.bottom + 15, xs[at], 200) for at in xs]
        names = {float(self.y.place(i)): name for i, name in enumerate(rows)} or ys
        beside = [svg.text(self.left - 6, self._down(at) + 4, names[at], ROOM) for at in names]
        centred = 'text-anchor="middle"'
        reach = min(svg.text_width(self.x.label), self.width) / 2
        centre = min(self.left + length / 2, self.width - reach)
        self.words += [
            f"<g {centred} {_SMALL}>{''.join(under)}</g>",
            f'<g text-anchor="end" {"" if rows else _SMALL}>{"".join(beside)}</g>',
            svg.text(centre, self.bottom + 33, self.x.label, self.width, centred),
        ]
        if self.y.label:
            turned = f'{centred} transform="rotate(-90)"'
            self.words.append(svg.text(-middle, 13, self.y.label, 2 * middle, turned))

    def _down(self, place: ArrayLike) -> float:
        return self.bottom - float(np.asarray(place)) * (self.bottom - self.top)

    def _add(self, x: ArrayLike, y: ArrayLike, **options: Any) -> None:
        line = Line2D(np.atleast_1d(x), np.atleast_1d(y), transform=self.frame, **options)
        self.figure.add_artist(line)


def size_for(plots: int) -> tuple[int, int]:
    """A lone plot is large, and three others fit across a page."""
    return (470, 320) if plots == 1 else (320, 250)


def label_room(labels: Sequence[str]) -> int:
    """The margin that labels beside an axis need."""
    return 8 + max((svg.text_width(svg.shortened(each, ROOM)) for each in labels), default=0)


def _lean(document: str) -> str:
    """matplotlib's shapes alone, to a tenth of a pixel, with each run of one style grouped."""
    shapes = []
    markers: dict[str, tuple[str, str]] = {}
    prefix = f"m{zlib.crc32(document.encode()):x}"  # tiles share a page, and ids must differ
    for element in ElementTree.fromstring(document).iter():
        tag, given = element.tag.partition("}")[2], element.attrib
        style = given.get("style", "").replace(" ", "")
        if tag == "path" and "id" in given:
            name = f"{prefix}-{len(markers)}"
            markers[given["id"]] = name, f'<path id="{name}" d="{_short(given["d"])}"/>'
        elif tag == "path" and "d" in given:
            shapes.append((style, f'<path d="{_short(given["d"])}"/>'))
        elif tag == "use":
            name = markers[given["{http://www.w3.org/1999/xlink}href"][1:]][0]
            spot = f'x="{_short(given["x"])}" y="{_short(given["y"])}"'
            shapes.append((style, f'<use xlink:href="#{name}" {spot}/>'))
    groups = (
        f'<g style="{style}">{"".join(shape for _, shape in run)}</g>'
        for style, run in groupby(shapes, key=lambda each: each[0])
    )
    return f"<defs>{''.join(path for _, path in markers.values())}</defs>{''.join(groups)}"


def _short(path: str) -> str:
    rounded = re.sub(r"-?\d+\.\d+", lambda found: f"{round(float(found[0]), 1):zg}", path)
    return re.sub(r" ?([A-Za-z]) ?", r"\1", " ".join(rounded.split()))
