"""One chart in a scene: a view box with an item per layer, a grid behind it and texts around it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsScene

from guiapp.charts import chart as c
from guiapp.charts.colours import Palette
from guiapp.plots.margins import Margins
from guiapp.plots.marks import MARKS, Frame
from guiapp.plots.scale import Scale, fitting
from guiapp.plots.texts import GAP, Texts
from guiapp.plots.tips import describe


class Drag(NamedTuple):
    """Where a drag began and where it is, in the data's units. A click is a drag that has ended where it began."""

    panel: int
    x: tuple[float, float]
    y: tuple[float, float]
    ended: bool


class Panel(pg.ViewBox):
    """The view of one chart. Dragging a rectangle zooms in, unless `on_drag` takes it. A double click zooms out."""

    def __init__(self, scene: QGraphicsScene, number: int, on_drag: Callable[[Drag], object] | None) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._number, self._on_drag = number, on_drag
        self.marks: list[tuple[type, Any]] = []
        self.texts, self._grid, self._edge = Texts(), QGraphicsPathItem(), QGraphicsPathItem()
        self.setMouseMode(self.RectMode)
        self.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=1e-4, minYRange=1e-4)
        self.zoom_out()
        self._grid.setZValue(self.zValue() - 1)
        for item in self, self.texts, self._grid, self._edge:
            scene.addItem(item)
        self.area, self._subject = QRectF(), ("", "", "")
        self.sigRangeChanged.connect(self._surround)

    def draw(self, margins: Margins, area: QRectF, palette: Palette, font: QFont) -> None:
        self._margins, chart, y, metrics = margins, margins.chart, margins.y, margins.metrics
        height = min(area.height(), margins.most_height)
        size = margins.inner_width, max(height - margins.top - margins.bottom, 20)
        x = _with_room_for_labels(fitting(chart, "x"), chart, size[0], metrics)
        self.chart, self.area, self._frame = chart, area, Frame(x, y, *size, palette, font)
        self._inner = QRectF(round(area.left() + margins.left), round(area.top() + margins.top), *size)
        self.setGeometry(self._inner)
        if self._subject != (subject := (chart.title, chart.x.label, chart.y.label)):
            self._subject = subject
            self.zoom_out()
        self._draw_layers()
        self._surround()

    def _draw_layers(self) -> None:
        spare, self.marks = self.marks, []
        for depth, layer in enumerate(self.chart.layers):
            make, draw = MARKS[type(layer)]
            mark = next((mark for mark in spare if mark[0] is type(layer)), None)
            if mark:
                spare.remove(mark)
            else:
                mark = type(layer), make()
                self.addItem(mark[1], ignoreBounds=True)
            mark[1].setZValue(depth)
            draw(mark[1], layer, self._frame)
            self.marks.append(mark)
        for _, item in spare:
            self.scene().removeItem(item)

    def _surround(self) -> None:
        if self.area.isNull():
            return
        (x_range, y_range), frame, inner = self.viewRange(), self._frame, self._inner
        x, y, grid, edge = frame.x.stretched(*x_range), frame.y.stretched(*y_range), QPainterPath(), QPainterPath()
        for value, _ in [] if self.chart.x.categories else self._margins.x_ticks(x):
            grid.addRect(round(inner.left() + float(x.shares(value)) * inner.width()), inner.top(), 0, inner.height())
        for value, _ in [] if self.chart.y.categories else self._margins.y_ticks(y, inner.height()):
            grid.addRect(
                inner.left(), round(inner.bottom() - float(y.shares(value)) * inner.height()), inner.width(), 0
            )
        edge.addPolygon([inner.topLeft(), inner.bottomLeft(), inner.bottomRight()])
        for item, path, colour in (self._grid, grid, frame.palette.grid), (self._edge, edge, frame.palette.muted):
            item.setPen(pg.mkPen(colour))
            item.setPath(path.translated(0.5, 0.5))
        self.texts.write(self._margins.texts(inner, x, y, frame.palette.ink), frame.font, self.area)

    def tip(self, place: QPointF) -> str:
        """What lies at a place in the scene, with names in full."""
        shares = self.mapSceneToView(place)
        x = self._frame.x.value(shares.x()) if self._inner.left() <= place.x() <= self._inner.right() else None
        y = self._frame.y.value(shares.y()) if self._inner.top() <= place.y() <= self._inner.bottom() else None
        return self.chart.title if place.y() < self._inner.top() else describe(self.chart, x, y)

    def zoom_out(self) -> None:
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    def mouseClickEvent(self, event: Any) -> None:
        if event.double():
            self.zoom_out()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._tell(event.scenePos(), event.scenePos(), True)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if self._on_drag and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self._tell(event.buttonDownScenePos(), event.scenePos(), event.isFinish())
        elif event.button() != Qt.MouseButton.RightButton:
            super().mouseDragEvent(event, axis)

    def _tell(self, start: QPointF, stop: QPointF, ended: bool) -> None:
        if self._on_drag:
            ends = [self.mapSceneToView(place) for place in (start, stop)]
            x0, x1 = (self._frame.x.value(min(max(end.x(), 0), 1)) for end in ends)
            y0, y1 = (self._frame.y.value(min(max(end.y(), 0), 1)) for end in ends)
            self._on_drag(Drag(self._number, (x0, x1), (y0, y1), ended))

    def place_of(self, x: float, y: float) -> QPointF:
        """Find a point of the data in the scene."""
        return self.mapViewToScene(QPointF(float(self._frame.x.shares(x)), float(self._frame.y.shares(y))))

    def remove(self) -> None:
        scene = self.scene()
        for item in self.texts, self._grid, self._edge, self:
            scene.removeItem(item)


def _with_room_for_labels(x: Scale, chart: c.Chart, width: float, metrics: QFontMetricsF) -> Scale:
    stop = 1.0
    for layer in chart.layers:
        if isinstance(layer, c.Labels) and layer.side == "right" and not chart.x.categories:
            needed = np.array([metrics.horizontalAdvance(text) + 2 * GAP for text in layer.texts]) / width
            stop = np.nanmax(np.minimum(x.shares(layer.x), 1) / np.maximum(1 - needed, 0.4), initial=stop)
    return x.stretched(0, stop)
