"""A figure's legend as rich text, which wraps to any width."""

from collections.abc import Sequence
from html import escape

import numpy as np
from PySide6.QtGui import QColor, QFontMetricsF

from guiapp.charts import chart as c
from guiapp.charts.colours import Palette
from guiapp.plots.marks import ramp
from guiapp.plots.texts import elided

_POINTS = {"circle": "●", "square": "■", "triangle": "▲", "diamond": "◆", "cross": "✕", "plus": "✚", "star": "★"}
_POINTS |= {"tick": "┃", "arrow": "►"}
_STROKES = {"solid": "━━", "dashed": "╍╍", "dotted": "┅┅"}
_WIDEST = 300


def named_layers(charts: Sequence[c.Chart]) -> dict[str, c.Layer]:
    named: dict[str, c.Layer] = {}
    for layer in (layer for chart in charts for layer in chart.layers):
        if name := layer.label if isinstance(layer, c.HeatMap) else layer.name:
            named.setdefault(name, layer)
    return named


def legend(layers: dict[str, c.Layer], palette: Palette, metrics: QFontMetricsF) -> str:
    entries = (
        f"{_key(layer, palette)}&nbsp;{escape(elided(name, _WIDEST, metrics)).replace(' ', '&nbsp;')}"
        for name, layer in layers.items()
    )
    return "&nbsp;&nbsp;&nbsp; ".join(f'<span style="white-space:nowrap">{entry}</span>' for entry in entries)


def _key(layer: c.Layer, palette: Palette) -> str:
    colour = QColor(palette[layer.colour])
    colour.setAlphaF(max(layer.opacity, 0.2))
    match layer:
        case c.HeatMap():
            shades = ramp(layer, palette).map(np.linspace(0, 1, 16), "qcolor")
            strip = "".join(f'<span style="background:{shade.name()}">&nbsp;</span>' for shade in shades)
            return f"{layer.limits[0]:.3g}&nbsp;{strip}&nbsp;{layer.limits[1]:.3g}&nbsp;"
        case c.Points():
            sign = _POINTS[layer.symbol]
        case c.Line() | c.Rule():
            sign = _STROKES[layer.stroke]
        case c.Intervals():
            sign = "├─┤"
        case c.Histogram(filled=False):
            sign = _STROKES["solid"]
        case _:
            sign = "▆▆"
    return f'<span style="color:{colour.name(QColor.NameFormat.HexArgb)}">{sign}</span>'
