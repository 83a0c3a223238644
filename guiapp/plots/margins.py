"""What surrounds a chart's data: its title, ticks and axis labels, and the room that they need."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from guiapp.charts.chart import Chart, Labels, Line
from guiapp.plots.scale import Scale
from guiapp.plots.texts import GAP, Text, elided

_SLANT, _LONGEST_SLANTED = 40, 130  # degrees and pixels, of category names that do not fit side by side
_MANY_ROWS = 16  # with more, the horizontal axis may be out of sight, so it is repeated at the top


@dataclass(frozen=True)
class Margins:
    chart: Chart
    y: Scale
    width: float
    metrics: QFontMetricsF
    titled: bool
    least_left: float = 0.0  # to line up with other panels
    least_bottom: float = 0.0

    @property
    def _line(self) -> float:
        return self.metrics.height()

    def _widest(self, texts: tuple[str, ...]) -> float:
        return max(map(self.metrics.horizontalAdvance, texts), default=0) + 1

    @cached_property
    def _names_width(self) -> float:
        if self.chart.y.categories:
            return min(self._widest(self.chart.y.categories), 0.33 * self.width, 20 * self._line)
        return max(self._widest(tuple(text for _, text in self.y.ticks(10))), 2 * self._line)

    @cached_property
    def left(self) -> float:
        own = self._names_width + GAP + 4 + (self._line + 4) * bool(self.chart.y.label)
        names = self.chart.x.categories
        if names and self._widest(names) + GAP > (share := (self.width - own) / len(names)):  # they will be slanted
            own = max(own, min(self._widest(names[:1]), _LONGEST_SLANTED) * math.cos(math.radians(_SLANT)) - share / 3)
        return max(own, self.least_left)

    @property
    def inner_width(self) -> float:
        return max(self.width - self.left - 16, 20)

    @cached_property
    def _slanted_width(self) -> float:
        """The width of the horizontal axis's slanted names; zero unless it has any."""
        widest, names = self._widest(self.chart.x.categories), self.chart.x.categories
        return min(widest, _LONGEST_SLANTED) if names and widest + GAP > self.inner_width / len(names) else 0

    @property
    def _ticks_above(self) -> bool:
        return len(self.chart.y.categories) > _MANY_ROWS

    @property
    def top(self) -> float:
        return 8 + (self._line + 2) * (self.titled + self._ticks_above)

    @property
    def bottom(self) -> float:
        slant = self._slanted_width * math.sin(math.radians(_SLANT))
        return max(8 + slant + (self._line + 3) * (1 + bool(self.chart.x.label)), self.least_bottom)

    @cached_property
    def _row(self) -> float:
        """The height that a category of the vertical axis needs, for its name and for the labels stacked in it."""
        places = np.unique([y for layer in self.chart.layers if isinstance(layer, Labels) for y in layer.y])
        return self._line * np.clip(1.05 / np.diff(places).min(initial=1), 1.35, 10)

    @property
    def least_height(self) -> float:
        return self.top + self.bottom + len(self.chart.y.categories) * self._row

    @property
    def most_height(self) -> float:
        """The greatest height for the chart, so that a few bars do not swell to fill the window."""
        rows = len(self.chart.y.categories)
        has_lines = any(isinstance(layer, Line) for layer in self.chart.layers)
        return self.least_height + rows * 3.5 * self._line if rows and not has_lines else math.inf

    def x_ticks(self, x: Scale) -> list[tuple[float, str]]:
        if names := self.chart.x.categories:
            every = math.ceil(1.5 * self._line * len(names) / self.inner_width)
            width = self._slanted_width or self.inner_width
            shown = range(0, len(names), every if self._slanted_width else 1)
            return [(i, elided(names[i], width, self.metrics)) for i in shown]
        needed = max(self._widest(tuple(text for _, text in x.ticks(6))) + 1.5 * self._line, 3.5 * self._line)
        return x.ticks(min(max(3, int(self.inner_width / needed)), 10))

    def y_ticks(self, y: Scale, height: float) -> list[tuple[float, str]]:
        if names := self.chart.y.categories:
            return [(i, elided(name, self._names_width, self.metrics)) for i, name in enumerate(names)]
        return y.ticks(min(max(3, int(height / (1.8 * self._line))), 10))

    def texts(self, inner: QRectF, x: Scale, y: Scale, colour: str) -> list[Text]:
        """Place the texts around the data. `x` and `y` are the scales of what is in view, which fills `inner`."""
        chart, line, middle, texts = self.chart, self._line, inner.center(), []
        for value, text in self.x_ticks(x):
            if -1e-6 <= (share := float(x.shares(value))) <= 1 + 1e-6:
                at = inner.left() + share * inner.width()
                if self._slanted_width:
                    texts.append(Text(at + 4, inner.bottom() + 5, text, colour, "left", -_SLANT))
                else:
                    texts.append(Text(at, inner.bottom() + 4 + line / 2, text, colour))
                if self._ticks_above:
                    room = inner.width() / (len(chart.x.categories) or 1) - 2
                    texts.append(Text(at, inner.top() - 2 - line / 2, elided(text, room, self.metrics), colour))
        for value, text in self.y_ticks(y, inner.height()):
            if -1e-6 <= (share := float(y.shares(value))) <= 1 + 1e-6:
                texts.append(Text(inner.left(), inner.bottom() - share * inner.height(), text, colour, "left"))
        x_label = elided(chart.x.label, inner.width() + 24, self.metrics)
        y_label = elided(chart.y.label, inner.height() + 2 * self.top, self.metrics)
        texts.append(Text(middle.x(), inner.bottom() + self.bottom - 3 - line / 2, x_label, colour))
        texts.append(Text(inner.left() - self.left + 2 + line / 2, middle.y(), y_label, colour, angle=-90))
        if self.titled:
            title = elided(chart.title, 0.87 * inner.width(), self.metrics)  # bold letters are wider
            texts.append(
                Text(inner.left() - GAP, inner.top() - self.top + 4 + line / 2, title, colour, "right", 0, True)
            )
        return texts
