"""How each method looks, in every figure of a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.markers import MarkerStyle

from planted.reporting.figures.svg import Tile, shortened, text, text_width
from planted.scenario.resolved import Entrant

# Okabe and Ito's colours, then three of Tol's. Shapes repeat them, and tell 90 methods apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#999933"),
)
MARKERS = "os^DvPX<>p"
DASHES = ((5, 3), (1.2, 2.2), (7, 2, 1.2, 2), (3, 5))
GREY = "#555555"
LINE, MARKER = 1.6, 6.5


@dataclass(frozen=True)
class Style:
    """A name in the legend, and its look. References are grey and dashed."""

    label: str
    colour: str
    marker: str = ""
    dashes: tuple[float, ...] = ()
    width: float = LINE

    def line(self) -> dict[str, Any]:
        """Arguments that make matplotlib draw its line."""
        dashes = (0, self.dashes) if self.dashes else "-"
        return {"color": self.colour, "linestyle": dashes, "linewidth": self.width}

    def points(self, hollow: bool = False) -> dict[str, Any]:
        """Arguments that make matplotlib draw its markers."""
        return {
            "marker": self.marker or "x",
            "markersize": MARKER * (0.85 if self.marker in ("s", "D") else 1),
            "markeredgecolor": self.colour,
            "markerfacecolor": "white" if hollow else self.colour,
        }


PLANTED = Style("planted", "#000000", width=2.4)


def assign(methods: Sequence[Entrant], names: Sequence[str]) -> list[Style]:
    """A style for each method. Those of one name, as the points of a curve are, share theirs."""
    styles: dict[str, Style] = {}
    references = 0
    for method, name in zip(methods, names, strict=True):
        if name in styles:
            continue
        if method.is_reference:
            dashes = DASHES[references % len(DASHES)]
            styles[name] = Style(f"{name} (reference)", GREY, dashes=dashes, width=1.2)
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
    if style.marker == "x":
        body += f'<path d="M9 6l6 6m0-6l-6 6" stroke="{style.colour}"/>'
    elif style.marker:
        marker = MarkerStyle(style.marker)
        shape = marker.get_transform().scale(style.points()["markersize"] + 1)
        corners = marker.get_path().to_polygons(shape)[0]
        points = " ".join(f"{12 + x:.1f},{9 - y:.1f}" for x, y in corners)
        body += f'<polygon points="{points}" fill="{style.colour}"/>'
    label = shortened(style.label, 300)
    return Tile(32 + text_width(label), 18, body + text(29, 13, label, 300))
