"""How each method looks, in every figure of a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from planted.reporting.figures.svg import Tile, shortened, text, text_width
from planted.scenario.resolved import Entrant

# Okabe and Ito's colours, and four of Tol's. With the shapes they tell 110 methods apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#999933", "#000000", "#aa4499"),
)
MARKERS = "os^DvPX<>*"
DASHES = ((5, 3), (1.2, 2.2), (7, 2, 1.2, 2), (3, 5))
CROSSES = "x+12"  # for references, which are lines wherever they can be
GREY = "#555555"
LINE, MARKER = 1.6, 7


@dataclass(frozen=True)
class Style:
    """A name in the legend, and its look. References are grey and dashed."""

    label: str
    colour: str
    marker: str = ""
    dashes: tuple[float, ...] = ()
    width: float = LINE
    cross: str = "x"

    def line(self) -> dict[str, Any]:
        """Arguments that make matplotlib draw its line."""
        dashes = (0, self.dashes) if self.dashes else "-"
        return {"color": self.colour, "linestyle": dashes, "linewidth": self.width}

    def points(self, hollow: bool = False) -> dict[str, Any]:
        """Arguments that make matplotlib draw its markers."""
        return {
            "marker": self.marker or self.cross,
            "markersize": MARKER * {"s": 0.85, "D": 0.85, "*": 1.3}.get(self.marker, 1),
            "markeredgecolor": self.colour,
            "markerfacecolor": "white" if hollow else self.colour,
        }


PLANTED = Style("planted", "#c3c7cc", width=5)


def assign(methods: Sequence[Entrant], names: Sequence[str]) -> list[Style]:
    """A style for each method. Those of one name, as the points of a curve are, share theirs."""
    styles: dict[str, Style] = {}
    references = 0
    for method, name in zip(methods, names, strict=True):
        if name in styles:
            continue
        if method.is_reference:
            dashes, cross = DASHES[references % len(DASHES)], CROSSES[references % len(CROSSES)]
            styles[name] = Style(f"{name} (reference)", GREY, dashes=dashes, width=1.2, cross=cross)
            references += 1
        else:
            n = len(styles) - references
            styles[name] = Style(name, COLOURS[n % len(COLOURS)], MARKERS[n % len(MARKERS)])
    return [styles[name] for name in names]


def legend(styles: Iterable[Style]) -> list[Tile]:
    """A tile for each distinct style."""
    return [_entry(each) for each in dict.fromkeys(styles)]


def _entry(style: Style) -> Tile:
    dashes = f' stroke-dasharray="{" ".join(map(str, style.dashes))}"' * bool(style.dashes)
    body = f'<path d="M0 9H24" stroke="{style.colour}" stroke-width="{style.width}"{dashes}/>'
    if style.marker:
        marker = MarkerStyle(style.marker)
        shape = marker.get_transform() + Affine2D().scale(style.points()["markersize"])
        strokes = map(np.asarray, marker.get_path().to_polygons(shape, closed_only=False))
        path = "".join("M" + " ".join(f"{12 + x:.1f},{9 - y:.1f}" for x, y in s) for s in strokes)
        body += f'<path d="{path}" fill="{style.colour}" stroke="{style.colour}"/>'
    label = shortened(style.label, 300)
    return Tile(32 + text_width(label), 18, body + text(29, 13, label, 300))
