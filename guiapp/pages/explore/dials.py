"""A slider and a field for each input, which together name one input point."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QVBoxLayout, QWidget

from engine.arrays import Array
from engine.runs.table import Column
from guiapp.pages.slider import Slider
from guiapp.window.widgets.numbers import NumberEdit
from guiapp.window.widgets.text import ElidedLabel


class Range(NamedTuple):
    column: Column
    values: Array  # the slider's stops, rising
    typical: float


class Dial(QWidget):
    """A slider and a field for one input.

    A category has a list in place of the slider. A number outside the slider's range may be typed.
    """

    moved = Signal()

    def __init__(self, reach: Range) -> None:
        super().__init__()
        self.reach, self.value, name = reach, reach.typical, reach.column.name
        self.field, self.list = NumberEdit(), QComboBox(minimumContentsLength=8)
        self.slider = Slider(len(reach.values) - 1, name)
        self.list.setAccessibleName(name)
        self.field.setAccessibleName(f"Value of {name}")
        self.field.setFixedWidth(6 * self.fontMetrics().height())
        self.list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 6, 4)
        grid.setVerticalSpacing(1)
        grid.addWidget(ElidedLabel(name), 0, 0)
        if reach.column.kind == "category":
            self.list.addItems([self.text(value) for value in reach.values])
            grid.addWidget(self.list, 1, 0)
        else:
            grid.addWidget(self.field, 0, 1)
            grid.addWidget(self.slider, 1, 0, 1, 2)
        self.slider.valueChanged.connect(self._pick)
        self.list.currentIndexChanged.connect(self._pick)
        self.field.committed.connect(self._read)
        self.set_value(reach.typical)

    def text(self, value: float) -> str:
        return text_of(self.reach.column, value)

    def set_value(self, value: float) -> None:
        self.value, nearest = value, int(np.abs(self.reach.values - value).argmin())
        with QSignalBlocker(self.slider), QSignalBlocker(self.list):
            self.slider.setValue(nearest)
            self.list.setCurrentIndex(nearest)
        self.field.show_number(float(f"{value:.6g}"))

    def take(self, other: Dial) -> None:
        """Take the value of another dial for the same input, if it is within this one's reach."""
        values, same_levels = self.reach.values, other.reach.column.levels == self.reach.column.levels
        if same_levels and (
            other.value in values if self.reach.column.levels else values[0] <= other.value <= values[-1]
        ):
            self.set_value(other.value)

    def _pick(self, stop: int) -> None:
        self.set_value(float(self.reach.values[stop]))
        self.moved.emit()

    def _read(self, text: str) -> None:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        self.set_value(value if math.isfinite(value) else self.value)
        self.moved.emit()


def text_of(column: Column, value: float) -> str:
    return column.levels[int(value)] if column.kind == "category" else f"{value:.4g}"


class Dials(QWidget):
    moved = Signal()

    def __init__(self, ranges: Sequence[Range]) -> None:
        super().__init__()
        self.dials = {reach.column.name: Dial(reach) for reach in ranges}
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for dial in self.dials.values():
            dial.moved.connect(self.moved)
            column.addWidget(dial)
        column.addStretch()

    def reset(self) -> None:
        for dial in self.dials.values():
            dial.set_value(dial.reach.typical)
        self.moved.emit()
