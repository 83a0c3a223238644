"""Dependence between inputs: what holds now, and an editor for any pair."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.arrays import Array
from engine.errors import InputError
from engine.inputs.declared import Declared
from engine.inputs.editing import with_correlation, with_observed, without_dependence
from engine.inputs.joint import InputDistribution
from engine.inputs.observed import Observed
from engine.inputs.shares import Shares
from engine.runs.sample import Sample
from guiapp.charts.columns import scatter
from guiapp.charts.laws import dependence_chart
from guiapp.pages.controls import NameBox, button, caption, column, row
from guiapp.plots import Plot
from guiapp.window.document import Document
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.numbers import NumberEdit
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker


class DependenceTab(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._drawer = document, Worker(self)
        self._shown: tuple[Sample, InputDistribution, Array] | None = None
        self.matrix, self.scatter, self.state, self.banner = Plot(), Plot(), Label(), Banner()
        self.first, self.second, self.value = NameBox(), NameBox("Second input"), NumberEdit()
        self.value.setMaximumWidth(90)
        self.value.committed.connect(self.correlate)
        for chooser in self.first, self.second:
            chooser.activated.connect(self._show_pair)
        self.observe = button("Keep as Run", self._observe, "Keep to the combinations that occur in the runs")
        self.reset = button(
            "Back to Recognised", self._recognise, "Forget what you said of these two inputs' dependence"
        )
        pair = row(caption("&Pair", self.first), (self.first, 1), Label("and", wrap=False), (self.second, 1))
        edits = row(
            caption("&Correlation", self.value),
            self.value,
            button("Independent", lambda: self.correlate("0")),
            self.observe,
            self.reset,
            None,
        )
        self._editor = QWidget()
        self._editor.setLayout(layout := column(pair, self.state, edits, self.banner, (self.scatter, 1)))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(row((self.matrix, 1), (self._editor, 1)))

    def show_inputs(self, sample: Sample, distribution: InputDistribution, matrix: Array) -> None:
        self._shown, names = (sample, distribution, matrix), distribution.names
        if distribution.blocks:
            self.matrix.set_figure(dependence_chart(distribution, matrix))
        else:
            self.matrix.set_message("The inputs are independent." if len(names) > 1 else "There is only one input.")
        strongest = np.unravel_index(np.nan_to_num(abs(np.triu(matrix, 1))).argmax(), matrix.shape)
        self.first.set_names(names, int(strongest[0]))
        self.second.set_names(names, int(strongest[1]) or 1)
        self._editor.setVisible(len(names) > 1)
        self._show_pair()

    def correlate(self, text: str) -> None:
        self._edit("Set a correlation", lambda old, now, *pair: with_correlation(old, pair[0], pair[1], text, now))

    def _observe(self) -> None:
        self._edit("Keep two inputs as run", with_observed)

    def _recognise(self) -> None:
        self._edit("Recognise a dependence", lambda old, now, *pair: without_dependence(old, pair))

    def _edit(self, step: str, change: Callable[[Declared, InputDistribution, str, str], Declared]) -> None:
        first, second = self.first.currentText(), self.second.currentText()
        if self._shown and first != second:
            try:
                declared = change(self._document.settings.distributions, self._shown[1], first, second)
            except InputError as error:
                self.banner.error(str(error))
                return
            self.banner.clear()
            self._document.change_settings(step, {"distributions": declared}, merge=True)

    def _show_pair(self) -> None:
        if not self._shown:
            return
        (sample, distribution, matrix), i, j = self._shown, self.first.currentIndex(), self.second.currentIndex()
        declared, pair = self._document.settings.distributions, {distribution.names[i], distribution.names[j]}
        coupling = next((each for each in distribution.couplings if {i, j} <= set(each.members)), None)
        stated = pair in [{each.first, each.second} for each in declared.correlations]
        stated |= any(pair <= set(group) for group in declared.observed)
        both_declared = pair <= declared.marginals.keys()
        if isinstance(coupling, Observed):
            state = "They keep the combinations that occur in the runs"
        elif isinstance(coupling, Shares):
            state = "They are shares of a whole"
        else:
            state = "They are joined by a Gaussian copula" if matrix[i, j] else "They are independent"
        origin = "as declared" if stated or both_declared else "as recognised from the runs"
        self.state.setText("Choose two different inputs." if i == j else f"{state}, {origin}.")
        self.value.show_number(None if isinstance(coupling, Observed | Shares) or i == j else round(matrix[i, j], 3))
        self.observe.setEnabled(i != j and not isinstance(coupling, Observed))
        self.reset.setEnabled(stated and not both_declared)
        self.banner.clear()
        inputs = sample.representative.inputs
        self._drawer.start(partial(scatter, inputs[i], inputs[j], "The pair in the runs"), self.scatter.set_figure)
