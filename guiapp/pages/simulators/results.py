"""What a test run wrote, and the results that are to be read from it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from engine.errors import InputError
from engine.simulators.external.marking import as_result, as_series
from engine.simulators.external.program import STDERR_FILE, STDOUT_FILE
from engine.simulators.external.reading import Reading
from engine.simulators.external.run import RunError
from engine.simulators.external.trial import TrialRun
from engine.wording import counted
from guiapp.pages.controls import NameBox, button, column, row
from guiapp.pages.simulators.texts import TextView
from guiapp.window import dialogs
from guiapp.window.widgets.text import Label, tooltip

_HINT = "Press Test to make one run. Then click on each number that you want, here or in a file, and make it a result."
_COLUMNS = {  # by the field of a Reading
    "name": ("Result", "Its name. Empty it to remove the result."),
    "file": ("File", "In the run's folder. Empty means the printed text, or the output file if there is one."),
    "after": ("After the label", "The result follows the last occurrence of this text."),
    "word": ("Word", "Which word after the label, if not the first; for a series, the column of the values."),
    "time": ("Time", "For a series, the column of the times."),
    "match": ("Or pattern", "A regular expression with one group, in place of a label."),
}
_PRINTED, _ERRORS = "Printed text", "Printed as errors"


class Results(QWidget):
    edited = Signal(tuple)  # the readings
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.readings: tuple[Reading, ...] = ()
        self._texts: dict[str, str] = {}  # by the name in the chooser
        self._files: dict[str, str] = {}  # the same texts' files, for those that can be read from
        self._output_file = ""
        self.chooser, self.view = NameBox("Output"), TextView("The test's output", _HINT)
        self.view.setReadOnly(True)
        self.view.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextBrowserInteraction | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.chooser.activated.connect(self._show_text)
        self.mark = button(
            "Make It a Resu&lt…", lambda: self._mark(as_result), "Read the number at the cursor in every run"
        )
        self.mark_series = button("A Series…", lambda: self._mark(as_series), "Read its whole column, against time")
        self.table = self._table()
        heading = row(Label("Output", "heading", wrap=False), (self.chooser, 1), self.mark, self.mark_series)
        self.setLayout(layout := column(heading, (self.view, 1), self.table))
        layout.setContentsMargins(0, 0, 0, 0)
        self._show_text()
        self._show_table()

    def _table(self) -> QTableWidget:
        table = QTableWidget(0, len(_COLUMNS) + 1)
        table.setAccessibleName("Results")
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        for place, (title, meaning) in enumerate([*_COLUMNS.values(), ("In the test", "What was read.")]):
            table.setHorizontalHeaderItem(place, item := QTableWidgetItem(title))
            item.setToolTip(meaning)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setMaximumSectionSize(150)
        table.horizontalHeader().setSectionResizeMode(list(_COLUMNS).index("after"), QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(height := self.fontMetrics().height() + 8)
        table.setFixedHeight(5 * height)
        table.itemChanged.connect(self._read_table, Qt.ConnectionType.QueuedConnection)
        return table

    def show_readings(self, readings: Sequence[Reading], output_file: str) -> None:
        if (tuple(readings), output_file) != (self.readings, self._output_file):
            self.readings, self._output_file = tuple(readings), output_file
            self._show_table()

    def show_trial(self, trial: TrialRun) -> None:
        self._texts = (
            {_PRINTED: trial.printed} | ({_ERRORS: trial.errors} if trial.errors.strip() else {}) | trial.files
        )
        self._files = {name: {_PRINTED: STDOUT_FILE, _ERRORS: STDERR_FILE}.get(name, name) for name in self._texts}
        self._texts |= {f"{name}, filled in": text for name, text in trial.decks.items()}
        self._texts["Command"] = "\n".join(trial.arguments)
        self.chooser.set_names(list(self._texts))
        self._show_text()
        self._show_table()

    def _show_text(self) -> None:
        self.view.show_text(self._texts.get(self.chooser.currentText(), ""))
        self.chooser.setEnabled(bool(self._texts))
        for widget in self.mark, self.mark_series:
            widget.setEnabled(self.chooser.currentText() in self._files)

    def _show_table(self) -> None:
        rows = [[*(str(getattr(each, key) or "") for key in _COLUMNS), self._value(each)] for each in self.readings]
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(rows) + 1)
            for number, texts in enumerate([*rows, [""] * (len(_COLUMNS) + 1)]):
                for place, text in enumerate(texts):
                    self.table.setItem(number, place, item := QTableWidgetItem(text))
                    item.setToolTip(tooltip(text))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _value(self, reading: Reading) -> str:
        file = reading.file or self._output_file or STDOUT_FILE
        if (text := next((self._texts[name] for name, own in self._files.items() if own == file), None)) is None:
            return ""
        try:
            values = list(reading.read(text).values()) if not reading.match else []  # a pattern could take for ever
        except RunError:
            return "Not found"
        return counted(len(values), "step") if reading.time else "".join(f"{value:.7g}" for value in values)

    def _read_table(self) -> None:
        readings = []
        for number in range(self.table.rowCount()):
            cells = (self.table.item(number, place) for place in range(len(_COLUMNS)))
            fields: dict[str, Any] = {
                key: cell.text() if cell else "" for key, cell in zip(_COLUMNS, cells, strict=True)
            }
            if not fields["name"].strip() or not (fields["after"] or fields["match"] or fields["word"]):
                if number == len(self.readings) and any(fields.values()):  # it is still being typed
                    return
                continue
            try:
                if not all((fields[key] or "0").strip().isdecimal() for key in ("word", "time")):
                    raise ValueError("give the word and the time's column as whole numbers")
                fields.update({key: int(fields[key] or 0) for key in ("word", "time")})
                readings.append(Reading(**fields))
            except ValueError as error:
                self.failed.emit(f"{fields['name']}: {error}.")
                return
        self.edited.emit(tuple(readings))

    def _mark(self, find: Callable[[str, tuple[int, int], str, str], Reading]) -> None:
        file = self._files[self.chooser.currentText()]
        try:
            text, span = self.view.text(), self.view.marked()
            found = find(text, span, "result", "" if file == (self._output_file or STDOUT_FILE) else file)
        except InputError as error:
            self.failed.emit(str(error))
            return
        prompt = f"Name of the result that is {text[slice(*span)].strip()} here:"
        if name := (dialogs.text(self, "Make a result", prompt, "") or "").strip():
            self.edited.emit((*(each for each in self.readings if each.name != name), replace(found, name=name)))
