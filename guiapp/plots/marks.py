"""Each kind of layer as a pyqtgraph item. An item is made once and redrawn in place."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPathItem

from engine.arrays import Array
from guiapp.charts import chart as c
from guiapp.charts.colours import Palette
from guiapp.plots.scale import Scale
from guiapp.plots.texts import Text, Texts

_STROKES = {"solid": Qt.PenStyle.SolidLine, "dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
_SYMBOLS = {"circle": "o", "square": "s", "triangle": "t1", "diamond": "d", "cross": "x", "plus": "+", "star": "star"}
_SYMBOLS |= {"tick": "|", "arrow": "t2"}
_LONG = 400  # points; wide or smoothed pens make longer lines hundreds of times slower
_CAP = 4  # pixels, half a whisker's cap
_UNIT = QRectF(0, 0, 1, 1)


@dataclass(frozen=True)
class Frame:
    """What a layer is drawn in. The size is in pixels."""

    x: Scale
    y: Scale
    width: float
    height: float
    palette: Palette
    font: QFont

    def colour(self, layer: c.Layer) -> QColor:
        colour = QColor(self.palette[layer.colour])
        colour.setAlphaF(layer.opacity)
        return colour

    def pen(self, layer: c.Layer, width: float) -> QPen:
        pen = pg.mkPen(self.colour(layer), width=width, style=_STROKES[getattr(layer, "stroke", "solid")])
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen

    def scales(self, horizontal: bool) -> tuple[Scale, Scale]:
        """The scales of a layer's positions and of its values."""
        return (self.y, self.x) if horizontal else (self.x, self.y)


def _line(item: pg.PlotCurveItem, layer: c.Line, frame: Frame) -> None:
    short = len(layer.x) <= _LONG
    pen = frame.pen(layer, 2 if short and not layer.thin else 1)
    item.setData(frame.x.shares(layer.x), frame.y.shares(layer.y), pen=pen, connect="finite", antialias=short)


def _rule(item: pg.PlotCurveItem, layer: c.Rule, frame: Frame) -> None:
    ends = frame.scales(layer.axis == "y")[0].shares([layer.at] * 2), np.array([0.0, 1.0])
    item.setData(*ends[:: 1 if layer.axis == "x" else -1], pen=frame.pen(layer, 1), connect="finite", antialias=False)


def _intervals(item: pg.PlotCurveItem, layer: c.Intervals, frame: Frame) -> None:
    along, across = frame.scales(layer.horizontal)
    at, low, high = along.shares(layer.positions), across.shares(layer.low), across.shares(layer.high)
    cap = _CAP / (frame.height if layer.horizontal else frame.width)
    positions = np.column_stack([at, at, at - cap, at + cap, at - cap, at + cap])
    values = np.column_stack([low, high, low, low, high, high])
    known = np.isfinite(positions + values).all(axis=1)
    ends = positions[known].ravel(), values[known].ravel()
    item.setData(*ends[:: -1 if layer.horizontal else 1], pen=frame.pen(layer, 1.6), connect="pairs", antialias=True)


def _fill(item: QGraphicsPathItem, outlines: list[tuple[Array, Array]], colour: QColor) -> None:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for x, y in outlines:
        if np.isfinite(x + y).all():
            polygon: QPolygonF = pg.functions.create_qpolygonf(len(x))
            pg.functions.ndarray_from_qpolygonf(polygon)[:] = np.column_stack([x, y])
            path.addPolygon(polygon)
    item.setPen(pg.mkPen(None))
    item.setBrush(colour)
    item.setPath(path)


def _band(item: QGraphicsPathItem, layer: c.Band, frame: Frame) -> None:
    x, low, high = frame.x.shares(layer.x), frame.y.shares(layer.low), frame.y.shares(layer.high)
    known = np.flatnonzero(np.isfinite(x + low + high))
    stretches = [run for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(run)]
    _fill(item, [(np.r_[x[s], x[s[::-1]]], np.r_[low[s], high[s[::-1]]]) for s in stretches], frame.colour(layer))


def _box(along: Array, across: Array, horizontal: bool) -> tuple[Array, Array]:
    corners = along[[0, 0, 1, 1]], across[[0, 1, 1, 0]]
    return (corners[1], corners[0]) if horizontal else corners


def _span(item: QGraphicsPathItem, layer: c.Span, frame: Frame) -> None:
    ends = frame.scales(layer.axis == "y")[0].shares([layer.low, layer.high])
    _fill(item, [_box(ends, np.array([0.0, 1.0]), layer.axis == "y")], frame.colour(layer))


def _bars(item: QGraphicsPathItem, layer: c.Bars, frame: Frame) -> None:
    along, across = frame.scales(layer.horizontal)
    sides = along.shares(np.add.outer(layer.positions, [-layer.width / 2, layer.width / 2]))
    ends = across.shares(np.column_stack([np.zeros(len(sides)), layer.values]))
    _fill(item, [_box(*box, layer.horizontal) for box in zip(sides, ends, strict=True)], frame.colour(layer))


def _histogram(item: QGraphicsPathItem, layer: c.Histogram, frame: Frame) -> None:
    heights = np.r_[0, np.repeat(np.nan_to_num(layer.heights), 2), 0]
    outline = frame.x.shares(np.repeat(layer.edges, 2)), frame.y.shares(heights)
    _fill(item, [outline], frame.colour(layer) if layer.filled else QColor(0, 0, 0, 0))
    if not layer.filled:
        item.setPen(frame.pen(layer, 1.5))


def _points(item: pg.ScatterPlotItem, layer: c.Points, frame: Frame) -> None:
    x, y = frame.x.shares(layer.x), frame.y.shares(layer.y)
    known, pen = np.isfinite(x + y), frame.pen(layer, 1) if layer.symbol == "tick" else pg.mkPen(None)
    size = layer.size * (1.33 if layer.symbol in ("circle", "square", "tick") else 1.7)
    style = {"symbol": _SYMBOLS[layer.symbol], "size": size, "pen": pen, "brush": pg.mkBrush(frame.colour(layer))}
    item.setData(x=x[known], y=y[known], antialias=True, **style)


def _labels(item: Texts, layer: c.Labels, frame: Frame) -> None:
    places = zip(frame.x.shares(layer.x), frame.y.shares(layer.y), layer.texts, strict=True)
    colour = frame.palette[layer.colour]
    item.write([Text(x, y, text, colour, layer.side) for x, y, text in places if np.isfinite(x + y)], frame.font, _UNIT)


def ramp(layer: c.HeatMap, palette: Palette) -> pg.ColorMap:
    return pg.ColorMap(None, palette.diverging if layer.diverging else palette.ramp)


class _Cells(pg.ItemGroup):
    def __init__(self) -> None:
        super().__init__()
        self.image, self.texts = pg.ImageItem(axisOrder="row-major"), Texts()
        self.addItem(self.image)
        self.addItem(self.texts)


def _heat_map(item: _Cells, layer: c.HeatMap, frame: Frame) -> None:
    shares = (layer.values - layer.limits[0]) / ((layer.limits[1] - layer.limits[0]) or 1)
    pixels = ramp(layer, frame.palette).map(np.nan_to_num(shares).clip(0, 1))
    pixels[np.isnan(shares), 3] = 0
    (left, right), (least, most) = frame.x.shares(layer.bounds()[:2]), frame.y.shares(layer.bounds()[2:])
    item.image.setImage(pixels, autoLevels=False)
    item.image.setRect(QRectF(left, least, right - left, most - least))
    width, height, metrics = (right - left) / shares.shape[1], (most - least) / len(shares), QFontMetricsF(frame.font)
    texts = [
        Text(left + (j + 0.5) * width, least + (i + 0.5) * height, text, layer.text_colour(value, frame.palette))
        for i, row in enumerate(layer.texts)
        for j, (text, value) in enumerate(zip(row, layer.values[i], strict=True))
        if text and metrics.horizontalAdvance(text) < width * frame.width
    ]
    item.texts.write(texts, frame.font, _UNIT)


MARKS: dict[type[c.Layer], tuple[Callable[[], Any], Callable[[Any, Any, Frame], None]]] = {
    c.Line: (pg.PlotCurveItem, _line),
    c.Rule: (pg.PlotCurveItem, _rule),
    c.Intervals: (pg.PlotCurveItem, _intervals),
    c.Band: (QGraphicsPathItem, _band),
    c.Span: (QGraphicsPathItem, _span),
    c.Bars: (QGraphicsPathItem, _bars),
    c.Histogram: (QGraphicsPathItem, _histogram),
    c.Points: (pg.ScatterPlotItem, _points),
    c.Labels: (Texts, _labels),
    c.HeatMap: (_Cells, _heat_map),
}
"""By kind of layer: how to make its item, and how to draw it there."""
