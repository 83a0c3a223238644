"""What the rows mean: time steps, and the values that mark a failed run."""

import math
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from engine.runs.interpretation import raw_of
from engine.runs.options import Reduction
from engine.runs.table import Table
from engine.wording import number_text
from guiapp.pages.controls import NameBox, caption, column
from guiapp.pages.runs.editing import RunsEditor
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label

_REDUCTIONS = dict(zip(get_args(Reduction), ("The last value", "The mean", "The maximum", "Every step"), strict=True))


class Meaning(QWidget):
    def __init__(self, editor: RunsEditor) -> None:
        super().__init__()
        self._editor = editor
        self._table: Table | None = None
        self._names: list[str | None] = []
        self.steps, self.run_column, self.step_column = NameBox(), NameBox(), NameBox()
        self.steps.set_names(list(_REDUCTIONS.values()))
        self.steps.activated.connect(self._reduce)
        self.run_column.activated.connect(self._declare_steps)
        self.step_column.activated.connect(self._declare_steps)
        self.failure_values, self.banner = QLineEdit(placeholderText="Automatic"), Banner()
        self.failure_values.editingFinished.connect(self._declare_failures)
        self.as_is = QCheckBox("Take the rows as they are")
        self.as_is.setToolTip("Do not gather long format or agents, fill conditional inputs or even out rounding")
        self.as_is.clicked.connect(lambda on: editor.reinterpret("Change how rows are taken", {"as_is": on}))
        self._found = Label(style="muted")
        steps, failures = QFormLayout(), QFormLayout()
        for text, box in ("Run column", self.run_column), ("Step column", self.step_column), ("&Keep", self.steps):
            steps.addRow(caption(text, box), box)
        failures.addRow(caption("&Marked by", self.failure_values), self.failure_values)
        hint = Label("The numbers that the simulator writes for a failed run, such as -1 1e30; or none.", "muted")
        parts = Label("Time steps", "heading"), self._found, steps, Label("Failed runs", "heading"), failures, hint
        self.setLayout(layout := column(self.as_is, *parts, self.banner))
        layout.setContentsMargins(0, 6, 0, 0)

    def show_table(self, table: Table) -> None:
        if table is self._table:
            return
        self._table, options = table, table.options
        names = [each.name for each in raw_of(table).columns]
        self._names = [None, *names]
        for box, chosen in (self.run_column, options.run_column), (self.step_column, options.step_column):
            box.set_names(["Automatic", *names])
            box.setCurrentIndex(self._names.index(chosen) if chosen in names else 0)
        self.steps.setCurrentText(_REDUCTIONS[options.steps])
        self.steps.setEnabled(table.step_column is not None)
        self._found.setText(
            f"Each run has a row for each value of {table.step_column}."
            if table.step_column
            else "Each row is a run. If a run has several, choose both columns."
        )
        self.as_is.setChecked(options.as_is)
        values = options.failure_values
        self.failure_values.setText("" if values is None else " ".join(map(number_text, values)) or "none")
        self.banner.clear()

    def _reduce(self, index: int) -> None:
        self._editor.reinterpret("Change the time steps", {"steps": list(_REDUCTIONS)[index]})

    def _declare_steps(self) -> None:
        run, step = (self._names[box.currentIndex()] for box in (self.run_column, self.step_column))
        both = {"run_column": run, "step_column": step}
        self._editor.reinterpret("Change the time steps", both if run and step else dict.fromkeys(both))

    def _declare_failures(self) -> None:
        words = self.failure_values.text().replace("−", "-").replace(";", " ").replace(", ", " ").lower().split()
        try:
            values = [float(word) for word in words if word != "none"]
        except ValueError:
            values = [math.nan]
        if not all(map(math.isfinite, values)):
            self.banner.error("Give finite numbers with spaces between them, the word none, or nothing.")
            return
        self.banner.clear()
        self._editor.reinterpret("Change the marks of failure", {"failure_values": values if words else None})
