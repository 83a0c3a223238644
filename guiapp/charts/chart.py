"""A chart as plain data.

    Chart("Fit", Axis("Time (s)"), Axis("Velocity"), (Band(t, low, high), Line(t, mean, name="Mean")), "A sentence.")

Layers are drawn in order. One with a `name` appears in the legend, once per name. All text is plain, never markup.
Values are in the data's own units, also on a log axis; NaN leaves a gap or an empty cell.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from engine.arrays import Array
from guiapp.charts.colours import Colour, Palette

type Values = Array | Sequence[float]
Symbol = Literal["circle", "square", "triangle", "diamond", "cross", "plus", "star", "tick", "arrow"]  # | and ▶
SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "triangle", "diamond", "cross", "plus", "star")  # for groups
Stroke = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True)
class Axis:
    """A chart's axis. With `categories`, number i stands at position i; if vertical, the first is at the top."""

    label: str = ""
    log: bool = False
    categories: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None  # None fits the data


@dataclass(frozen=True, eq=False)
class Layer:
    _: KW_ONLY
    colour: Colour = "main"
    name: str = ""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Line(Layer):
    x: Values
    y: Values
    stroke: Stroke = "solid"
    thin: bool = False  # for long, noisy lines


@dataclass(frozen=True, eq=False, kw_only=True)
class _Shade(Layer):
    opacity: float = 0.25


@dataclass(frozen=True, eq=False)
class Band(_Shade):
    x: Values
    low: Values
    high: Values


@dataclass(frozen=True, eq=False)
class Span(_Shade):
    """A shaded stretch of one axis, across the whole chart."""

    axis: Literal["x", "y"]
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Rule(Layer):
    """A reference line across the whole chart, where `axis` has the value `at`."""

    axis: Literal["x", "y"]
    at: float
    stroke: Stroke = "dashed"


@dataclass(frozen=True, eq=False)
class Bars(Layer):
    """Bars from zero to `values`, centred on `positions` along the other axis."""

    positions: Values
    values: Values
    width: float = 0.7
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Intervals(Layer):
    """Whiskers from `low` to `high`, at `positions` along the other axis."""

    positions: Values
    low: Values
    high: Values
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Histogram(Layer):
    edges: Values  # one more than the heights
    heights: Values
    filled: bool = True  # otherwise only the steps' outline


@dataclass(frozen=True, eq=False)
class Points(Layer):
    """Markers at points. For groups, use one layer each, with `colour=i` and `symbol=SYMBOLS[i % len(SYMBOLS)]`."""

    x: Values
    y: Values
    symbol: Symbol = "circle"
    size: float = 5.0  # across, in points


@dataclass(frozen=True, eq=False)
class Labels(Layer):
    """Short texts, vertically centred on their points. Those to the left or right keep a small gap."""

    x: Values
    y: Values
    texts: Sequence[str]
    side: Literal["left", "centre", "right"] = "right"


@dataclass(frozen=True, eq=False)
class HeatMap(Layer):
    """A grid of equal, shaded cells; row 0 lies at the least y.

    Without `extent`, cell (i, j) is centred on x = j, y = i.
    """

    values: Array  # (rows, columns)
    limits: tuple[float, float]  # the values at the two ends of the palette's ramp
    label: str = ""  # of the colour scale; with none, no scale is drawn
    extent: tuple[float, float, float, float] | None = None  # left, right, least y, greatest y
    texts: Sequence[Sequence[str]] = ()  # written in the cells
    diverging: bool = False

    def bounds(self) -> tuple[float, float, float, float]:
        return self.extent or (-0.5, self.values.shape[1] - 0.5, -0.5, self.values.shape[0] - 0.5)

    def text_colour(self, value: float, palette: Palette) -> str:
        return palette.on_cell((value - self.limits[0]) / ((self.limits[1] - self.limits[0]) or 1), self.diverging)


@dataclass(frozen=True, eq=False)
class Chart:
    """Layers on two axes. With categories on `y`, a chart needs about one line of text in height for each."""

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    caption: str = ""  # how to read it


@dataclass(frozen=True, eq=False)
class Panels:
    """Small charts in a grid, filled row by row, with one legend for all."""

    title: str
    charts: Sequence[Chart]
    columns: int = 2
    caption: str = ""


type Figure = Chart | Panels
