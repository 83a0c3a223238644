"""Sliders that move and widen the inputs' distributions."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from engine.inputs.adjusting import adjusted, adjustment
from engine.inputs.marginals import Marginal
from guiapp.findings.numbers import number
from guiapp.window.widgets.text import ElidedLabel, Label

_STEPS = 20  # for each of a shift and a spread of 1
_PAUSE_MS = 250


class Adjuster:
    """One input's two sliders, and what they come to."""

    def __init__(self, name: str, law: Marginal) -> None:
        self.base, self.reading = law, ElidedLabel(style="muted")
        self.shift, self.spread = QSlider(Qt.Orientation.Horizontal), QSlider(Qt.Orientation.Horizontal)
        self.shift.setRange(-_STEPS // 2, _STEPS // 2)
        self.spread.setRange(1, 2 * _STEPS)
        for slider, what in (self.shift, "Centre"), (self.spread, "Spread"):
            slider.setAccessibleName(f"{what} of {name}")
            slider.setPageStep(_STEPS // 4)
            slider.valueChanged.connect(self._read_out)
        self.show_law(law)

    @property
    def law(self) -> Marginal | None:
        """The adjusted law; None if it is as it was."""
        shift, spread = self.shift.value() / _STEPS, self.spread.value() / _STEPS
        return None if (shift, spread) == (0, 1) else adjusted(self.base, shift, spread)

    def show_law(self, law: Marginal) -> None:
        for slider, value in zip((self.shift, self.spread), adjustment(self.base, law), strict=True):
            with QSignalBlocker(slider):
                slider.setValue(round(value * _STEPS))
        self._read_out()

    def _read_out(self) -> None:
        low, high = map(number, (self.law or self.base).quantile([0.05, 0.95]).tolist())
        spread = self.spread.value() / _STEPS
        self.reading.setText(f"9 in 10 from {low} to {high}" + f"; spread × {spread:g}" * (spread != 1))


class Adjusters(QWidget):
    changed = Signal(object)  # the adjusted laws by name, once the sliders pause

    def __init__(self, laws: Mapping[str, Marginal]) -> None:
        super().__init__()
        self.rows = {name: Adjuster(name, law) for name, law in laws.items()}
        self._pause, grid = QTimer(self, singleShot=True, interval=_PAUSE_MS), QGridLayout(self)
        self._pause.timeout.connect(lambda: self.changed.emit({n: law for n, r in self.rows.items() if (law := r.law)}))
        grid.setContentsMargins(0, 0, 8, 0)
        grid.setVerticalSpacing(2)
        for side, title in enumerate(("Centre", "Spread")):
            grid.addWidget(Label(title, "muted"), 0, side, Qt.AlignmentFlag.AlignHCenter)
        for place, (name, row) in enumerate(self.rows.items()):
            grid.addWidget(ElidedLabel(name, "heading"), 3 * place + 1, 0, 1, 2)
            for side, slider in enumerate((row.shift, row.spread)):
                grid.addWidget(slider, 3 * place + 2, side)
                slider.valueChanged.connect(lambda: self._pause.start())
            grid.addWidget(row.reading, 3 * place + 3, 0, 1, 2)
        grid.setRowStretch(grid.rowCount(), 1)

    def show_laws(self, laws: Mapping[str, Marginal]) -> None:
        """Follow a scenario, unless the user is moving a slider."""
        if not self._pause.isActive() and not any(slider.isSliderDown() for slider in self.findChildren(QSlider)):
            for name, row in self.rows.items():
                row.show_law(laws.get(name, row.base))
