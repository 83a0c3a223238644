"""Declaring the inputs of the user's simulator, before there are any runs."""

from collections.abc import Callable
from functools import partial
from itertools import count

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.errors import InputError
from engine.inputs.declared import Declared, read_declared, write_declared
from engine.inputs.distribution import declared_distribution
from engine.inputs.editing import renamed, restricted, with_correlation
from engine.inputs.families import Uniform
from engine.inputs.marginals import Marginal
from engine.simulators.external.command import OTHER_PLACEHOLDERS
from guiapp.charts.laws import law_chart
from guiapp.pages.controls import NameBox, button, caption, column, panel, row
from guiapp.pages.inputs.law_editor import LawEditor
from guiapp.pages.lists import Lines
from guiapp.plots import Plot
from guiapp.window import dialogs
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.numbers import NumberEdit
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker


class DeclaringTab(QWidget):
    edited = Signal(object, str)  # the new declarations, and a name for the undo step

    def __init__(self) -> None:
        super().__init__()
        self.declared, self.filer = Declared(), Worker(self)
        self.list, self.editor, self.plot, self.banner = Lines("Inputs"), LawEditor(), Plot(), Banner()
        self.name, self.partner, self.correlation = QLineEdit(), NameBox(), NumberEdit()
        self._partners = Label(style="muted")
        self.list.currentRowChanged.connect(self._show_input)
        self.name.editingFinished.connect(self._rename)
        self.editor.edited.connect(self._set_law)
        self.partner.activated.connect(self._show_correlation)
        self.correlation.committed.connect(self._correlate)
        self.correlation.setAccessibleName("Correlation")
        self.correlation.setMaximumWidth(70)
        self.remove = button("Remove", self._remove)
        buttons = column(
            row(button("&Add Input", self.add), self.remove),
            row(button("Load…", self.load), button("Save…", self.save)),
        )
        self._pairing = panel(row(caption("Correlation with", self.partner), (self.partner, 1), self.correlation))
        naming = row(caption("&Name", self.name), self.name)
        self._details = panel(column(naming, (self.editor, 1), self._pairing, self._partners))
        self.setLayout(
            column((row((column(self.list, buttons), 3), (self._details, 4), (self.plot, 6)), 1), self.banner)
        )
        self._show_input()

    @property
    def _chosen(self) -> str | None:
        names, place = list(self.declared.marginals), self.list.currentRow()
        return names[place] if 0 <= place < len(names) else None

    def show_inputs(self, declared: Declared) -> None:
        if list(declared.marginals) != list(self.declared.marginals) or declared != self.declared:
            self.declared = declared
            self.list.set_lines([f"{name}\n    {law.describe()}" for name, law in declared.marginals.items()])
            self.list.setCurrentRow(max(0, self.list.currentRow()))
            self._show_input()

    def add(self) -> None:
        name = next(name for n in count(1) if (name := f"x{n}") not in self.declared.names)
        marginals = self.declared.marginals | {name: Uniform(low=0, high=1)}
        self._edit("Add an input", lambda: self.declared.changed({"marginals": marginals}))
        self.list.setCurrentRow(self.list.count() - 1)
        self.name.setFocus()
        self.name.selectAll()

    def load(self) -> None:
        def read() -> Declared:
            declared_distribution(declared := read_declared(path))
            return declared

        if chosen := dialogs.file_to_open(self, "Load distributions", dialogs.DISTRIBUTIONS):
            path = chosen
            self.filer.start(read, lambda declared: self._edit("Load the inputs", lambda: declared), self.banner.error)

    def save(self) -> None:
        if path := dialogs.file_to_save(self, "Save distributions", "inputs.toml", dialogs.DISTRIBUTIONS):
            self.filer.start(partial(write_declared, self.declared, path), failed=self.banner.error)

    def _edit(self, step: str, change: Callable[[], Declared]) -> None:
        try:
            declared = change()
        except InputError as error:
            self.banner.error(str(error))
        else:
            self.banner.clear()
            self.edited.emit(declared, step)

    def _remove(self) -> None:
        self._edit("Remove an input", lambda: restricted(self.declared, set(self.declared.names) - {self._chosen}))

    def _rename(self) -> None:
        old, new = self._chosen, self.name.text().strip()
        if old is None or new == old:
            return
        if not new or new in (*self.declared.names, *OTHER_PLACEHOLDERS):
            self.banner.error(f"Give the input a name of its own, other than {', '.join(OTHER_PLACEHOLDERS)}.")
            self.name.setText(old)
        else:
            self._edit("Rename an input", lambda: renamed(self.declared, old, new))

    def _set_law(self, law: Marginal) -> None:
        if name := self._chosen:
            self._edit(
                f"Declare {name}", lambda: self.declared.changed({"marginals": self.declared.marginals | {name: law}})
            )

    def _correlate(self, text: str) -> None:
        if name := self._chosen:
            pair = name, self.partner.currentText()
            self._edit("Set a correlation", lambda: with_correlation(self.declared, *pair, text or 0))

    def _show_input(self) -> None:
        name = self._chosen
        self._details.setVisible(name is not None)
        self.remove.setEnabled(name is not None)
        if name is None:
            self.plot.set_message(
                "Add each input of your simulator and say how it is distributed, or load them from a file."
            )
            return
        self.name.setText(name)
        self.editor.show_law(self.declared.marginals[name])
        self.plot.set_figure(law_chart(name, self.declared.marginals[name], label=""))
        self.partner.set_names([other for other in self.declared.marginals if other != name])
        self._pairing.setVisible(self.partner.count() > 0)
        self._show_correlation()

    def _show_correlation(self) -> None:
        name = self._chosen
        pairs = [pair for pair in self.declared.correlations if name in (pair.first, pair.second) and pair.value]
        values = {pair.second if pair.first == name else pair.first: pair.value for pair in pairs}
        self.correlation.show_number(values.get(self.partner.currentText(), 0))
        listed = ", ".join(f"{other} ({value:.3g})" for other, value in values.items())
        self._partners.setText(f"Correlated with {listed}." if values else "")
