"""Each kind of layer on matplotlib's axes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from guiapp.charts.chart import Band, Bars, HeatMap, Histogram, Intervals, Labels, Layer, Line, Points, Rule, Span
from guiapp.charts.colours import LIGHT

_MARKERS = {
    "circle": "o",
    "square": "s",
    "triangle": "^",
    "diamond": "D",
    "cross": "X",
    "plus": "P",
    "star": "*",
    "tick": "|",
    "arrow": ">",
}
_SIDES = {"left": ("right", -4), "centre": ("center", 0), "right": ("left", 4)}  # alignment, and gap in points
_MOST_VECTOR_CELLS = 5000


def draw_layer(axes: Axes, layer: Layer, plain: Callable[[str], str]) -> Artist | None:
    """Draw a layer, and return what stands for it in a legend. `plain` prepares a text for drawing."""
    style: dict[str, Any] = {"color": LIGHT[layer.colour], "alpha": layer.opacity}
    match layer:
        case Line():
            return axes.plot(layer.x, layer.y, ls=layer.stroke, lw=0.7 if layer.thin else 1.5, **style)[0]
        case Band():
            return axes.fill_between(layer.x, layer.low, layer.high, lw=0, **style)
        case Span():
            return (axes.axvspan if layer.axis == "x" else axes.axhspan)(layer.low, layer.high, lw=0, **style)
        case Rule():
            return (axes.axvline if layer.axis == "x" else axes.axhline)(layer.at, ls=layer.stroke, lw=1, **style)
        case Bars():
            (axes.barh if layer.horizontal else axes.bar)(layer.positions, layer.values, layer.width, lw=0, **style)
            return Patch(lw=0, **style)
        case Intervals():
            (axes.hlines if layer.horizontal else axes.vlines)(layer.positions, layer.low, layer.high, lw=1, **style)
            ends, places = np.append(layer.low, layer.high), np.tile(layer.positions, 2)
            caps = (ends, places, "|") if layer.horizontal else (places, ends, "_")
            axes.plot(*caps, ms=4, **style)
            return Line2D([], [], lw=1, **style)
        case Histogram():
            return axes.stairs(layer.heights, layer.edges, fill=layer.filled, lw=0 if layer.filled else 1.3, **style)
        case Points():
            edge = 1.5 * (layer.symbol == "tick")
            return axes.plot(layer.x, layer.y, ls="", marker=_MARKERS[layer.symbol], ms=layer.size, mew=edge, **style)[
                0
            ]
        case Labels():
            alignment, gap = _SIDES[layer.side]
            shifted = offset_copy(axes.transData, axes.get_figure(root=True), x=gap, units="points")
            for x, y, text in zip(layer.x, layer.y, layer.texts, strict=True):
                axes.text(x, y, plain(text), ha=alignment, va="center_baseline", transform=shifted, size=7.5, **style)
        case HeatMap():
            _heat_map(axes, layer, plain)
    return None


def _heat_map(axes: Axes, layer: HeatMap, plain: Callable[[str], str]) -> None:
    left, right, bottom, top = layer.bounds()
    rows, columns = layer.values.shape
    x, y = np.linspace(left, right, columns + 1), np.linspace(bottom, top, rows + 1)
    colours = LinearSegmentedColormap.from_list("", LIGHT.diverging if layer.diverging else LIGHT.ramp)
    mesh = axes.pcolormesh(x, y, layer.values, cmap=colours, clim=layer.limits, alpha=layer.opacity)
    mesh.set(rasterized=layer.values.size > _MOST_VECTOR_CELLS, edgecolor=LIGHT.paper if layer.texts else "face")
    axes.grid(False)
    for row, texts in enumerate(layer.texts):
        for column, text in filter(lambda cell: cell[1], enumerate(texts)):
            colour = layer.text_colour(layer.values[row, column], LIGHT)
            middle = x[column : column + 2].mean(), y[row : row + 2].mean()
            axes.text(*middle, plain(text), color=colour, ha="center", va="center_baseline", size=7, in_layout=False)
    if layer.label:
        axes.figure.colorbar(mesh, ax=axes, label=plain(layer.label))
