"""A figure's charts in a grid. Many are drawn a few at a time, so that the window stays responsive."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QFontMetricsF, QHelpEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from guiapp.charts.chart import Chart
from guiapp.charts.colours import LIGHT, Palette
from guiapp.plots.margins import Margins
from guiapp.plots.panel import Drag, Panel
from guiapp.plots.scale import fitting
from guiapp.window.widgets.text import tooltip

_TURN = 0.02  # seconds of drawing between events
_NARROWEST, _LOWEST, _LOWEST_ALONE = 14, 8, 7  # a panel's size, in lines of text


class Canvas(pg.GraphicsView):
    def __init__(self, on_drag: Callable[[Drag], object] | None = None) -> None:
        self._on_drag = on_drag
        self.panels: list[Panel] = []
        self._charts: Sequence[Chart] = ()
        self._columns, self._titled, self._palette = 1, False, LIGHT
        self._pending: Iterator[bool] = iter(())
        super().__init__()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._draw_some)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_charts(self, charts: Sequence[Chart], columns: int, titled: bool, palette: Palette) -> None:
        self._charts, self._columns, self._titled, self._palette = charts, columns, titled, palette
        self.setBackground(palette.paper)
        self._begin()

    def finish(self) -> None:
        """Draw at once whatever is waiting."""
        while next(self._pending, False):
            pass

    def _begin(self) -> None:
        self._pending = self._steps()
        self._timer.start()

    def _draw_some(self) -> None:
        due = time.monotonic() + _TURN
        while self.isVisible() and next(self._pending, False):
            if time.monotonic() > due:
                self._timer.start()
                return

    def _steps(self) -> Iterator[bool]:
        charts, metrics, margins = self._charts, QFontMetricsF(self.font()), []
        columns = max(1, min(self._columns, len(charts), int(self.width() / (_NARROWEST * metrics.height()))))
        rows, width, left, bottom = max(1, math.ceil(len(charts) / columns)), self.width() / columns, 0.0, 0.0
        for chart in charts:
            margins.append(each := Margins(chart, fitting(chart, "y"), width, metrics, self._titled))
            left, bottom = max(left, each.left), max(bottom, each.bottom)
            yield True
        lowest = (_LOWEST if self._titled else _LOWEST_ALONE) * metrics.height()
        self.setMinimumHeight(math.ceil(rows * max([lowest, *(each.least_height for each in margins)])))
        yield True  # if that resized the canvas, other steps have taken the place of these
        while len(self.panels) > len(charts):
            self.panels.pop().remove()
            yield True
        for number, each in enumerate(margins):
            if number == len(self.panels):
                self.panels.append(Panel(self.scene(), number, self._on_drag))
            height = self.height() / rows
            area = QRectF(number % columns * width, number // columns * height, width, height)
            aligned = replace(each, least_left=left, least_bottom=bottom)
            self.panels[number].draw(aligned, area, self._palette, self.font())
            yield True

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._timer.start()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._charts and event:
            self._begin()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom if Ctrl is held; otherwise let the wheel scroll the page."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            place = self.mapToScene(event.pos())
            tips = (panel.tip(place) for panel in self.panels if panel.area.contains(place))
            QToolTip.showText(event.globalPos(), tooltip(next(tips, "")), self)
            return True
        return super().viewportEvent(event)
