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
from guiapp.pages.controls import button, column, panel
from guiapp.pages.inputs.law_editor import LawEditor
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
        self.list, self.plot, self.editor = Lines("Inputs"), Plot(), LawEditor()
        self.name, self.origin = ElidedLabel(style="heading"), Label(style="muted")
        self.keep = button("&Declare as It Is", lambda: self._declare(self.editor.law), "Take this law as certain")
        self.reset = button("Back to &Recognised", lambda: self._declare(None))
        self.list.setSpacing(2)
        self.list.currentRowChanged.connect(self._choose)
        self.editor.edited.connect(self._declare)
        split = QSplitter(childrenCollapsible=False)
        for part in (
            self.list,
            self.plot,
            panel(column(self.name, self.origin, (self.editor, 1), self.keep, self.reset)),
        ):
            split.addWidget(part)
        split.setStretchFactor(1, 1)
        split.setSizes([250, 560, 290])
        split.setHandleWidth(10)
        self.setLayout(column(split))

    def show_inputs(self, sample: Sample, distribution: InputDistribution) -> None:
        self._shown, declared = (sample, distribution), self._document.settings.distributions.marginals
        self.list.set_lines(
            [
                f"{name}\n    {'declared: ' * (name in declared)}{law.describe().partition(' (')[0]}"
                for name, law in zip(distribution.names, distribution.marginals, strict=True)
            ]
        )
        self.list.setCurrentRow(max(0, self.list.currentRow()))
        self._show_input()

    def _choose(self) -> None:
        self._document.end_gesture()
        self.editor.law = None
        self._show_input()

    def _show_input(self) -> None:
        if not self._shown or (place := self.list.currentRow()) < 0:
            return
        sample, distribution = self._shown
        runs, law = sample.representative.inputs[place], distribution.marginals[place]
        declared = runs.name in self._document.settings.distributions.marginals
        self.name.setText(runs.name)
        self.origin.setText(_DECLARED if declared else _RECOGNISED)
        self.keep.setVisible(not declared)
        self.reset.setVisible(declared)
        self.editor.show_law(law, runs.values)
        label = "Declared" if declared else "Recognised"
        self._drawer.start(partial(law_chart, runs.name, law, runs.values, label, runs.unit), self.plot.set_figure)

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
            self.editor.refuse(str(error))
            return
        step = f"Declare {runs.name}" if law else f"Recognise {runs.name}"
        self._document.change_settings(step, {"distributions": declared}, merge=True)
