"""One output's result, looked at more closely."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from engine.measures.catalogue import MEASURES
from guiapp.charts.answers import output_shares_chart, pairs_chart
from guiapp.charts.comparison import classical_chart
from guiapp.charts.posterior import posterior_histograms
from guiapp.charts.ranking import measures_chart, rank_probability_chart, sets_chart
from guiapp.findings import tables
from guiapp.findings.answer_tables import answers_table
from guiapp.findings.order import measure_keys
from guiapp.findings.table import Table
from guiapp.pages.tabs import ModelTab, ResultTab
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.table import TableView
from guiapp.window.worker import Worker

_MOST_PANELS = 30


class SharesTab(ResultTab):
    title = "Shares of the Variance"

    def refresh(self) -> None:
        pairs = pairs_chart(self.output)
        of_pairs = self.choose("Shares o&f", [("Inputs", False), ("Pairs", True)][: 2 if pairs else 1])
        if self.is_new(of_pairs):
            output = self.output
            self.plot.compute(lambda: pairs if pairs and of_pairs else output_shares_chart(output, _MOST_PANELS))


class PosteriorTab(ModelTab):
    title = "Posterior"

    def refresh(self) -> None:
        key = self.choose_measure([key for key in measure_keys(self.output) if not MEASURES[key].of_mean])
        if self.is_new(key) and (fit := self.document.fit):
            self.plot.compute(partial(posterior_histograms, self.output, fit, key, _MOST_PANELS))


class RanksTab(ResultTab):
    title = "Ranks"

    def applies(self) -> bool:
        return len(self.output.inputs) > 1

    def refresh(self) -> None:
        if self.is_new():
            self.plot.compute(partial(rank_probability_chart, self.output))


class MeasuresTab(ResultTab):
    title = "All Measures"

    def refresh(self) -> None:
        if self.is_new():
            self.plot.compute(partial(measures_chart, self.output))


class ClassicalTab(ResultTab):
    title = "Classical"

    def applies(self) -> bool:
        return bool(self.output.inputs[0].classical)

    def refresh(self) -> None:
        if self.is_new():
            self.plot.compute(partial(classical_chart, self.output, _MOST_PANELS))


class SetsTab(ResultTab):
    title = "Interactions and Groups"

    def applies(self) -> bool:
        return len(self.output.inputs) > 1

    def build(self) -> None:
        self.banner = Banner()
        self.column.addWidget(self.banner)
        super().build()

    def refresh(self) -> None:
        output = self.output
        kinds = {item.kind == "interaction" for item in output.sets} or {True}
        choices = [("Interactions", True), ("Groups and conditionals", False)]
        interactions = self.choose("Sho&w", [choice for choice in choices if choice[1] in kinds])
        if self.analysis.study.settings.request.interactions:
            self.banner.clear()
        else:
            text = "Interactions take longer, so they were not measured."
            self.banner.info(text, *[("Analyse with Interactions", self._ask)] * self.shell.analyser.can_analyse)
        if self.is_new(interactions):
            empty = "Groups of inputs are made on the Inputs step, and conditionals on the Model step."
            self.plot.compute(lambda: sets_chart(output, interactions) or empty)

    def _ask(self) -> None:
        self.document.change_settings("Measure interactions", {"request": {"interactions": True}})
        self.shell.analyser.analyse()


class TablesTab(ResultTab):
    title = "Tables"

    def build(self) -> None:
        self.view, self._worker = TableView(), Worker(self)
        self.column.addWidget(self.view, 1)
        for text, action in ("Copy", self.view.copy_action), ("Save…", self.view.save_action):
            button = QPushButton(text)
            button.clicked.connect(action.trigger)
            self.controls.addWidget(button)

    def refresh(self) -> None:
        makers = self._makers()
        name = self.choose("&Table", [(name, name) for name in makers])
        if self.is_new(name):
            self._worker.start(makers[name], self.view.set_table)

    def _makers(self) -> dict[str, Callable[[], Table]]:
        output, result = self.output, self.analysis.result
        offered = {
            "Ranking": (True, partial(tables.ranking_table, output)),
            "All measures": (True, partial(tables.measures_table, output)),
            "Classical estimates": (bool(output.inputs[0].classical), partial(tables.classical_table, output)),
            "Every figure, with intervals": (True, partial(tables.estimates_table, [output])),
            "Answers": (bool(output.statistics), partial(answers_table, [output], result.decision)),
            "Interactions and groups": (bool(output.sets), partial(tables.sets_table, [output])),
            "Outputs": (len(result.outputs) > 1, partial(tables.outputs_table, result.outputs)),
            "Outputs together": (bool(result.joint), partial(tables.joint_table, result.joint)),
            "Warnings and notes": (True, partial(tables.warnings_table, [output])),
        }
        return {name: make for name, (applies, make) in offered.items() if applies}
