"""Results across times, outputs and analyses."""

from functools import partial

from engine.wording import listed
from guiapp.charts.answers import decision_chart
from guiapp.charts.comparison import comparison_chart
from guiapp.charts.overview import joint_chart, outputs_chart, time_chart
from guiapp.findings.answers import decision_findings
from guiapp.findings.order import measure_keys, series
from guiapp.findings.overview import result_findings
from guiapp.findings.summary import comparison
from guiapp.pages.results.ranking import SplitTab
from guiapp.pages.tabs import ResultTab
from guiapp.project.changes import changes
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_MOST_ROWS, _MOST_BARS = 500, 10


class OverviewTab(SplitTab):
    """A tab whose findings are those of all the outputs."""

    def build(self) -> None:
        super().build()
        self._writer = Worker(self)

    def tell(self) -> None:
        threshold = self.analysis.study.settings.request.threshold
        self._writer.start(partial(result_findings, self.analysis.result, threshold), self.findings.tell)


class TimeTab(OverviewTab):
    title = "Over Time"

    def applies(self) -> bool:
        return bool(series(self.analysis.result))

    def refresh(self) -> None:
        steps, key = series(self.analysis.result), self.choose_measure(measure_keys(self.output))
        name = self.choose("Se&ries", [(name, name) for name in steps])
        if self.is_new(key, name):
            self.plot.compute(partial(time_chart, steps[name], key))
            self.tell()


class OutputsTab(OverviewTab):
    title = "All Outputs"

    def applies(self) -> bool:
        return len(self.analysis.result.outputs) > 1

    def refresh(self) -> None:
        result, key = self.analysis.result, self.choose_measure(measure_keys(self.output))
        starts, count = range(0, len(result.outputs), _MOST_ROWS), len(result.outputs)
        choices = [(f"Outputs {n + 1:,} to {min(n + _MOST_ROWS, count):,}, one by one", (False, n)) for n in starts]
        choices += [(f"{joint.name}, as a whole", (True, n)) for n, joint in enumerate(result.joint)]
        whole, place = self.choose("&Compare", choices)
        self.choosers["&Measure"].setEnabled(not whole)
        if self.is_new(key, whole, place):
            rows = partial(outputs_chart, result.outputs[place : place + _MOST_ROWS], key, 12)
            self.plot.compute(partial(joint_chart, result.joint[place]) if whole else rows)
            self.tell()


class DecisionTab(SplitTab):
    title = "Decision"

    def applies(self) -> bool:
        return self.analysis.result.decision is not None

    def refresh(self) -> None:
        if self.is_new() and (decision := self.analysis.result.decision):
            self.plot.compute(partial(decision_chart, decision, _MOST_BARS))
            self.findings.tell(decision_findings(decision), headlines=1)


class CompareTab(ResultTab):
    title = "Compare"

    def build(self) -> None:
        self.remark = Label()
        self.column.addWidget(self.remark)
        super().build()

    def refresh(self) -> None:
        entry, name = self.document.entry, self.output.name
        assert entry
        rivals = {
            other.name: output
            for other in reversed(self.document.project.entries)
            for output in other.analysis.result.outputs
            if other is not entry and output.name == name
        }
        key = self.choose_measure(measure_keys(self.output))
        rival = self.choose("Compare &with", [(label, label) for label in rivals] or [("", "")])
        self.remark.setVisible(bool(rivals))
        if not rivals:
            self.is_new()
            self.plot.compute(lambda: f"Change the model, a prior or the runs, and analyse {name} again, to compare.")
            return
        outputs = {entry.name: self.output, rival: rivals[rival]}
        other = next(each.analysis for each in self.document.project.entries if each.name == rival)
        differences = listed(changes(other.study, self.analysis.study), 9) or "the same runs and settings"
        shifted = comparison(rivals[rival], self.output)
        self.remark.setText(f"Against “{rival}”, this analysis has {differences}. {shifted}")
        if self.is_new(key, entry.name, rival, id(rivals[rival])):
            self.plot.compute(partial(comparison_chart, outputs, key))
