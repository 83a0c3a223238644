"""Declaring the inputs of the user's simulator, in one grid, before there are any runs."""

from collections.abc import Callable
from functools import partial
from itertools import count, pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from engine.errors import InputError
from engine.inputs.declared import Declared, read_declared, write_declared
from engine.inputs.distribution import declared_distribution
from engine.inputs.editing import restricted, with_correlation
from engine.inputs.families import Uniform
from engine.inputs.marginals import Marginal
from engine.simulators.external.fields import OTHER_PLACEHOLDERS
from guiapp.charts.laws import law_chart
from guiapp.pages.controls import NameBox, button, caption, column, panel, row, scrolling
from guiapp.pages.inputs.law_row import WIDTHS, LawRow, sized
from guiapp.plots import Plot
from guiapp.window import dialogs
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.numbers import NumberEdit
from guiapp.window.widgets.text import Label, no_mnemonic
from guiapp.window.worker import Worker

_NAME_WIDTH = 120
_HINT = "A list, such as a category's names or their weights, is typed with commas. A CV may be typed as 10%."


def check_name(name: str, declared: Declared) -> None:
    if not name or name in (*declared.names, *OTHER_PLACEHOLDERS) or {*"{}"} & {*name}:
        raise InputError(
            f"Give the input a name of its own, with no braces, other than {', '.join(OTHER_PLACEHOLDERS)}."
        )


class InputRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.law, self.shown = QLineEdit(), LawRow(), ""
        self.name.setAccessibleName("Name")
        self.name.setFixedWidth(_NAME_WIDTH)
        self.setLayout(layout := row(self.name, (self.law, 1)))
        layout.setContentsMargins(0, 0, 0, 0)


class DeclaringTab(QWidget):
    edited = Signal(object, str)  # the new declarations, and a name for the undo step
    renamed = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.declared, self.filer = Declared(), Worker(self)
        self.rows: list[InputRow] = []
        self._chosen: InputRow | None = None
        self.plot, self.banner, self._partners = Plot(), Banner(), Label(style="muted")
        self.partner, self.correlation = NameBox(), NumberEdit()
        self.partner.activated.connect(self._show_correlation)
        self.correlation.committed.connect(self._correlate)
        self.correlation.setAccessibleName("Correlation")
        self.correlation.setMaximumWidth(70)
        self._add, self._grid = button("&Add Input", self.add), column()
        self._removal = button("Remove", self._remove)
        self._pairing = panel(row(caption("Correlation with", self.partner), (self.partner, 1), self.correlation))
        name, headings = Label("Name", "muted"), tuple(Label(title, "muted") for title in WIDTHS)
        name.setFixedWidth(_NAME_WIDTH)
        heading = row(name, *sized(headings))
        buttons = row(self._add, self._removal, button("Load…", self.load), button("Save…", self.save), None)
        below = row((column(buttons, Label(_HINT, "muted"), self._pairing, self._partners, None), 1), (self.plot, 1))
        self._area = scrolling(column(heading, self._grid, None))
        self.setLayout(column((self._area, 5), self.banner, (below, 4)))
        QApplication.instance().focusChanged.connect(self._follow)  # type: ignore[union-attr]
        self._choose(None)

    def is_sound(self) -> bool:
        """Tell whether every row makes a law, and show what is wrong with the first that does not."""
        faulty = next((each for each in self.rows if each.law.fault), None)
        self.banner.error(f"{faulty.shown}: {faulty.law.fault}." if faulty else "")
        return not faulty

    def show_inputs(self, declared: Declared) -> None:
        if list(declared.marginals) == list(self.declared.marginals) and declared == self.declared:
            return
        self.declared, count_before = declared, len(self.rows)
        while len(self.rows) > len(declared.marginals):
            self.rows[-1].hide()
            self.rows.pop().deleteLater()
        self.rows += [self._new_row() for _ in range(len(declared.marginals) - len(self.rows))]
        for each, (name, law) in zip(self.rows, declared.marginals.items(), strict=True):
            if each.shown != name:
                each.shown = name
                each.name.setText(name)
            each.law.show_law(law)
        if len(self.rows) > count_before:
            controls = [control for each in self.rows for control in (each.name, *each.law.controls)]
            for before, after in pairwise([self._area, *controls]):
                self.setTabOrder(before, after)
        self._choose(self._chosen if self._chosen in self.rows else next(iter(self.rows), None))

    def add(self) -> None:
        name = next(name for n in count(1) if (name := f"x{n}") not in self.declared.names)
        self._edit("Add an input", partial(self._with_law, name, Uniform(low=0, high=1)))
        self._choose(self.rows[-1])
        self.rows[-1].name.setFocus()
        self.rows[-1].name.selectAll()

    def load(self) -> None:
        def read() -> Declared:
            declared_distribution(declared := read_declared(path))
            return declared

        if chosen := dialogs.file_to_open(self, "Load distributions", dialogs.DISTRIBUTIONS):
            path = chosen
            self.filer.start(read, lambda declared: self._edit("Load the inputs", lambda: declared), self.banner.error)

    def save(self) -> None:
        if self.is_sound() and (
            path := dialogs.file_to_save(self, "Save distributions", "inputs.toml", dialogs.DISTRIBUTIONS)
        ):
            self.filer.start(partial(write_declared, self.declared, path), failed=self.banner.error)

    def _new_row(self) -> InputRow:
        self._grid.addWidget(new := InputRow())
        new.name.editingFinished.connect(partial(self._rename, new))
        new.law.edited.connect(lambda law: self._edit(f"Declare {new.shown}", partial(self._with_law, new.shown, law)))
        new.law.refused.connect(self.is_sound)
        new.show()
        return new

    def _with_law(self, name: str, law: Marginal) -> Declared:
        return self.declared.changed({"marginals": self.declared.marginals | {name: law}})

    def _edit(self, step: str, change: Callable[[], Declared]) -> None:
        try:
            declared = change()
        except InputError as error:
            self.banner.error(str(error))
        else:
            self.banner.clear()
            self.edited.emit(declared, step)

    def _remove(self) -> None:
        if gone := self._chosen:
            self._edit("Remove an input", partial(restricted, self.declared, set(self.declared.names) - {gone.shown}))

    def _rename(self, own: InputRow) -> None:
        if own in self.rows and (new := own.name.text().strip()) != own.shown:
            try:
                check_name(new, self.declared)
            except InputError as error:
                self.banner.error(str(error))
                own.name.setText(own.shown)
            else:
                self.renamed.emit(own.shown, new)

    def _correlate(self, text: str) -> None:
        if self._chosen:
            pair = self._chosen.shown, self.partner.currentText()
            self._edit("Set a correlation", lambda: with_correlation(self.declared, *pair, text or 0))

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        """Show the row that has the focus. A row is judged only when it is left, since its fields go together."""
        left, entered = (next((r for r in self.rows if each and r.isAncestorOf(each)), None) for each in (old, new))
        if left and left is not entered and left.law.fault:
            self.is_sound()
        if entered and entered is not self._chosen:
            self._choose(entered)

    def _choose(self, chosen: InputRow | None) -> None:
        self._chosen = chosen
        self._removal.setText(no_mnemonic(f"Remove {chosen.shown[:20]}") if chosen else "Remove")
        self._removal.setEnabled(chosen is not None)
        self._pairing.setVisible(len(self.rows) > 1)
        if chosen is None:
            self.plot.set_message("Mark the inputs in a deck, add them here, or load them from a file.")
            return
        self.plot.set_figure(law_chart(chosen.shown, self.declared.marginals[chosen.shown], label=""))
        self.partner.set_names([other for other in self.declared.marginals if other != chosen.shown])
        self._show_correlation()

    def _show_correlation(self) -> None:
        name = self._chosen.shown if self._chosen else ""
        pairs = [pair for pair in self.declared.correlations if name in (pair.first, pair.second) and pair.value]
        values = {pair.second if pair.first == name else pair.first: pair.value for pair in pairs}
        self.correlation.show_number(values.get(self.partner.currentText(), 0))
        listed = ", ".join(f"{other} ({value:.3g})" for other, value in values.items())
        self._partners.setText(f"{name} is correlated with {listed}." if values else "")
