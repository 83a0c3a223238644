"""Each input's distribution over its histogram."""

from functools import partial

from PySide6.QtWidgets import QSplitter, QWidget

from engine.errors import InputError
from engine.inputs.editing import with_marginal
from engine.inputs.joint import InputDistribution
from engine.inputs.marginals import Marginal
from engine.inputs.matching import matched
from engine.runs.sample import Sample
from guiapp.charts.laws import law_chart
from guiapp.pages.controls import button, column, panel, row
from guiapp.pages.inputs.law_row import WIDTHS, LawRow, sized
from guiapp.pages.lists import Lines
from guiapp.plots import Plot
from guiapp.window.document import Document
from guiapp.window.widgets.text import ElidedLabel, Label
from guiapp.window.worker import Worker

_DECLARED = "Declared by you, and taken as certain."
_RECOGNISED = "Recognised from the runs; the doubt about it widens the intervals. Any edit declares it."


class Marginals(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._drawer = document, Worker(self)
        self._shown: tuple[Sample, InputDistribution] | None = None
        self._accepted: tuple[str, Marginal] | None = None  # the input in the editor, and its law in force
        self.list, self.plot, self.editor = Lines("Inputs"), Plot(), LawRow()
        self.name, self.origin = ElidedLabel(style="heading"), Label(style="muted")
        self.fault = Label()
        self.keep = button("&Declare as It Is", self._keep, "Take this law as certain")
        self.reset = button("Back to &Recognised", lambda: self._declare(None))
        self.list.setSpacing(2)
        self.list.currentRowChanged.connect(self._choose)
        self.editor.edited.connect(self._declare)
        self.editor.faulted.connect(self._tell)
        headings = row(*sized(tuple(Label(title, "muted") for title in WIDTHS)))
        about = row((self.name, 1), (self.origin, 3), self.keep, self.reset)
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(self.list)
        split.addWidget(panel(column(about, headings, self.editor, self.fault, (self.plot, 1))))
        split.setStretchFactor(1, 1)
        split.setSizes([200, 900])
        split.setHandleWidth(10)
        self.setLayout(column(split))

    def show_inputs(self, sample: Sample, distribution: InputDistribution) -> None:
        self._shown, declared = (sample, distribution), self._document.settings.distributions.marginals
        self.list.set_lines(
            [
                f"{name}\n    {law.family.capitalize()}{', declared' * (name in declared)}"
                for name, law in zip(distribution.names, distribution.marginals, strict=True)
            ]
        )
        self.list.setCurrentRow(max(0, self.list.currentRow()))
        self._show_input()

    def _choose(self) -> None:
        self._document.end_gesture()
        self._show_input()

    def _show_input(self) -> None:
        if not self._shown or (place := self.list.currentRow()) < 0:
            return
        sample, distribution = self._shown
        runs, law = sample.representative.inputs[place], distribution.marginals[place]
        declared = self._document.settings.distributions.marginals.get(runs.name)
        self.name.setText(runs.name)
        self.origin.setText(_DECLARED if declared else _RECOGNISED)
        self.keep.setVisible(not declared)
        self.reset.setVisible(bool(declared))
        if self._accepted != (runs.name, declared or law):  # or what is being typed would be lost
            self._accepted, self.editor.law = (runs.name, declared or law), None
            self.editor.show_law(declared or law, runs.values)
            self._tell("")
        label = "Declared" if declared else "Recognised"
        self._drawer.start(partial(law_chart, runs.name, law, runs.values, label, runs.unit), self.plot.set_figure)

    def _tell(self, fault: str) -> None:
        self.fault.setText(f"Not applied yet: {fault}." * bool(fault))

    def _keep(self) -> None:
        self._declare(self._accepted[1] if self._accepted else None)

    def _declare(self, law: Marginal | None) -> None:
        if not self._shown:
            return
        sample, distribution = self._shown
        runs = sample.inputs[self.list.currentRow()]
        try:
            if law:
                matched(law, runs)
            declared = with_marginal(self._document.settings.distributions, distribution, runs.name, law)
        except InputError as error:
            self._tell(str(error).rstrip("."))
            return
        self._accepted = (runs.name, law) if law else None
        self._tell("")
        step = f"Declare {runs.name}" if law else f"Recognise {runs.name}"
        self._document.change_settings(step, {"distributions": declared}, merge=True)
