"""The interval chart of any measure, beside what it says in sentences."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QSplitter

from engine.measures.catalogue import MEASURES
from guiapp.charts.draws import draws_chart
from guiapp.charts.ranking import ranking_chart
from guiapp.findings.order import measure_keys
from guiapp.findings.sentences import output_findings
from guiapp.pages.results.findings import Findings
from guiapp.pages.tabs import ResultTab
from guiapp.plots import Plot


class SplitTab(ResultTab):
    """A plot, with findings to its right."""

    def build(self) -> None:
        self.plot, self.findings, splitter = Plot(), Findings(), QSplitter(childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(self.plot)
        splitter.addWidget(self.findings)
        splitter.setSizes([2000, 1000])
        self.column.addWidget(splitter, 1)


class RankingTab(SplitTab):
    title = "Ranking"

    def build(self) -> None:
        super().build()
        self._key, explain = "mi", QPushButton("About This Measure")
        explain.clicked.connect(lambda: self.shell.show_help(f"measures#{self._key}"))
        self.controls.addWidget(explain)

    def refresh(self) -> None:
        output, threshold = self.output, self.analysis.study.settings.request.threshold
        self._key = self.choose_measure(measure_keys(output))
        fit = None if MEASURES[self._key].of_mean else self.document.fit
        as_draws = self.choose("&Draw as", [("Bars", False), ("Posterior draws", True)][: 2 if fit else 1])
        if self.is_new(self._key, as_draws):
            build = partial(draws_chart, output, fit) if as_draws and fit else partial(ranking_chart, output)
            self.plot.compute(partial(build, self._key, threshold))
            self.findings.tell(output_findings(output, threshold), headlines=1)
