"""What an analysis has found while it is still running."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from engine.analysis import FirstLook
from guiapp.charts.chart import Chart
from guiapp.charts.columns import first_ranking
from guiapp.charts.ranking import ranking_chart
from guiapp.findings.sentences import output_findings
from guiapp.pages.controls import row
from guiapp.pages.results.findings import Findings
from guiapp.pages.tabs import Tab
from guiapp.plots import Plot

_MOST_BARS, _REFRESH_MS = 12, 500


class SoFarTab(Tab):
    title = "Results So Far"

    def applies(self) -> bool:
        return self.shell.analyser.busy and not self.shell.analyser.asking

    def build(self) -> None:
        self.plot, self.findings = Plot(), Findings()
        self.column.addLayout(row((self.plot, 2), (self.findings, 1)), 1)
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self.page.invalidate)

    def refresh(self) -> None:
        analyser = self.shell.analyser
        look, outputs = analyser.so_far.first_look, analyser.so_far.outputs
        self._timer.start()
        name = self.choose("&Finished", [("The latest", ""), *((name, name) for name in outputs)])
        output = outputs.get(name or next(reversed(outputs), ""))
        self.findings.setVisible(output is not None)
        if not self.is_new(output or look):
            return
        if output and analyser.study:
            threshold = analyser.study.settings.request.threshold
            self.plot.compute(partial(ranking_chart, output, "mi", threshold, _MOST_BARS))
            self.findings.tell(output_findings(output, threshold), headlines=1)
        elif look:
            self.plot.compute(partial(_provisional, look))
        else:
            self.plot.compute(lambda: "Each output appears here when it is finished.")


def _provisional(look: FirstLook) -> Chart:
    title, caption = f"A first ranking for {look.sample.output.name}", "Rough, and straight from the runs."
    return replace(first_ranking(look.sample, look.mi, _MOST_BARS), title=title, caption=caption)
