"""One page of answers."""

from functools import partial

from PySide6.QtWidgets import QHeaderView

from guiapp.charts.answers import density_chart
from guiapp.charts.ranking import ranking_chart
from guiapp.findings.summary import keep_or_fix, topics
from guiapp.pages.controls import column, panel, row
from guiapp.pages.results.bounds import bounds_of
from guiapp.pages.results.findings import Findings
from guiapp.pages.tabs import ResultTab
from guiapp.plots import Plot
from guiapp.window.widgets.table import TableView
from guiapp.window.widgets.text import Label

_MOST_BARS = 8


class AnswersTab(ResultTab):
    title = "Answers"

    def build(self) -> None:
        self.plot, self.distribution, self.findings = Plot(), Plot(captioned=False), Findings()
        self.table, self._legend = TableView("Keep or fix"), Label(style="muted")
        below = row((self.distribution, 1), (column((self.table, 1), self._legend), 1))
        self.column.addLayout(row((panel(column((self.plot, 4), (panel(below), 3))), 5), (self.findings, 3)), 1)

    def refresh(self) -> None:
        if not self.is_new():
            return
        output, threshold = self.output, self.analysis.study.settings.request.threshold
        self.plot.compute(partial(ranking_chart, output, "mi", threshold, _MOST_BARS))
        self.distribution.setVisible(bool(output.distribution))
        if output.distribution:
            self.distribution.compute(partial(density_chart, output, [each.at for each in bounds_of(output)]))
        self.table.set_table(table := keep_or_fix(output))
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._legend.setText(table.caption)
        self.findings.answer(topics(self.analysis, output), output.notes)
