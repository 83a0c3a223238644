"""The answers to the questions that follow the ranking, one at a time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from engine.analysis import Analysis
from engine.answers import LimitResult
from engine.errors import InputError
from engine.exploring.chance_map import chance_map
from engine.exploring.fitted import sample_of
from engine.jobs import Job
from engine.questions.events import event_of
from engine.runs.selection import arrange
from guiapp.charts import answers as charts
from guiapp.charts import limits
from guiapp.charts.chart import Figure
from guiapp.findings import answers as sentences
from guiapp.findings.sentences import Finding
from guiapp.pages.controls import caption
from guiapp.pages.results.ranking import SplitTab

_MOST_BARS, _MOST_PANELS = 10, 4


class _View(NamedTuple):
    chart: Callable[[], Figure | Job[Figure] | str]
    findings: list[Finding]


class AnswersTab(SplitTab):
    title = "Answers"

    def build(self) -> None:
        super().build()
        self.limits = QLineEdit()
        self.limits.setMinimumWidth(260)
        self.limits.setToolTip("Conditions on an output, with ; between them. Press Enter for their chances.")
        self.limits.returnPressed.connect(self._ask)
        self.controls.addWidget(caption("&Limits", self.limits))
        self.controls.addWidget(self.limits)

    def refresh(self) -> None:
        views = self._views()
        name = self.choose("&Question", [(name, name) for name in views])
        self.limits.setPlaceholderText(f"Such as {self.output.name} > 10")
        if not self.limits.isModified():
            self.limits.setText("; ".join(self.document.settings.questions.limits))
        if self.is_new(name):
            self.plot.compute(views[name].chart)
            self.findings.tell(views[name].findings, headlines=1)

    def _ask(self) -> None:
        conditions = [each.strip() for each in self.limits.text().split(";") if each.strip()]
        document, safe = self.document, self.document.settings.questions.safe
        try:
            table = arrange(self.analysis.study.table, self.analysis.study.settings.selection)
            for condition in conditions:
                event_of(condition, table, document.samples)
            changes = {"limits": conditions, "safe": safe if conditions else None}
            document.change_settings("Set the limits", {"questions": changes})
        except InputError as error:
            self.page.banner.error(str(error))
            return
        self.page.banner.clear()
        self.limits.setModified(False)
        self.page.chosen["&Question"] = _along(conditions[-1]) if conditions else None
        if not document.is_current:
            self.shell.analyser.analyse()

    def _views(self) -> dict[str, _View]:
        output, views = self.output, {}
        general = sentences.output_answers(output)
        if output.distribution:
            views["What is the output?"] = _View(partial(charts.distribution_panels, output), general)
        views["What shares its variance?"] = _View(partial(charts.output_shares_chart, output, _MOST_BARS), general)
        if pairs := charts.pairs_chart(output):
            views["Which pairs interact?"] = _View(lambda: pairs, general)
        if output.checks and output.checks.observed:
            views["Is the model any good?"] = _View(partial(charts.predicted_chart, output), general)
        for limit in output.limits:
            views |= self._of_limit(limit)
        for scenario in output.scenarios:
            told, ranking = sentences.scenario_findings(scenario, output), charts.scenario_ranking_chart
            views[f"What if {scenario.name}?"] = _View(partial(charts.scenario_chart, scenario, output), told)
            views[f"The ranking with {scenario.name}"] = _View(partial(ranking, scenario, output, _MOST_BARS), told)
        if decision := self.analysis.result.decision:
            chart = partial(charts.decision_chart, decision, _MOST_BARS)
            views["What is worth learning?"] = _View(chart, sentences.decision_findings(decision))
        return views

    def _of_limit(self, limit: LimitResult) -> dict[str, _View]:
        analysis, name, told = self.analysis, self.output.name, sentences.limit_findings(limit)
        if not limit.inputs:
            return {_along(limit.condition): _View(lambda: "There is nothing to draw.", told)}

        def along() -> Figure:
            return limits.along_panels(limit, sample_of(analysis, name).inputs, _MOST_PANELS)

        views = {_along(limit.condition): _View(along, told)}
        views[f"What drives {limit.condition}?"] = _View(partial(limits.drivers_chart, limit, _MOST_BARS), told)
        if name in analysis.fits and len(limit.inputs) > 1:
            views[f"A map of {limit.condition}"] = _View(partial(_mapping, analysis, limit), told)
        return views


def _along(condition: str) -> str:
    return f"How likely is {condition}?"


def _mapping(analysis: Analysis, limit: LimitResult) -> Job[Figure]:
    return limits.map_chart((yield from chance_map(analysis, limit.condition, *limits.drivers(limit)[:2])))
