"""Limits, typed or dragged: how likely each is, what drives it, and where it is safe."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit

from engine.analysis import Analysis
from engine.answers import LimitResult
from engine.errors import InputError
from engine.exploring.chance_map import chance_map
from engine.exploring.fitted import sample_of
from engine.jobs import Job
from engine.questions.events import event_of
from engine.runs.selection import arrange
from guiapp.charts import limits as charts
from guiapp.charts.answers import density_chart
from guiapp.charts.chart import Figure
from guiapp.findings.answers import limit_findings
from guiapp.findings.sentences import Finding
from guiapp.pages.controls import caption, column, row
from guiapp.pages.results.bounds import bound_of, bounds_of, moved
from guiapp.pages.results.findings import Findings
from guiapp.pages.tabs import ResultTab
from guiapp.plots import Drag, Plot

_LIMIT, _MOST_BARS, _MOST_PANELS = "Li&mit", 10, 4
_SAFE = [("None", None), ("Under 10%", 0.1), ("Under 1%", 0.01), ("Under 1 in 1,000", 0.001)]
_HINT = "Drag a limit onto the distribution, or type a condition above and press Enter."


class LimitsTab(ResultTab):
    title = "Limits"

    def build(self) -> None:
        self.distribution, self.plot, self.findings = Plot(captioned=False, on_drag=self._drag), Plot(), Findings()
        self.limits, self._limit = QLineEdit(), ""
        self.limits.setToolTip("Conditions on an output, with ; between them. Press Enter for their chances.")
        self.limits.returnPressed.connect(lambda: self._ask([each.strip() for each in self.limits.text().split(";")]))
        left = column(row(caption("&Limits", self.limits), self.limits), (self.distribution, 3), (self.findings, 2))
        self.column.removeItem(self.controls)
        self.column.addLayout(row((left, 2), (column(self.controls, (self.plot, 1)), 3)), 1)

    def refresh(self) -> None:
        output, asked = self.output, self.document.settings.questions
        by_condition = {limit.condition: limit for limit in output.limits}
        self._limit = self.choose(_LIMIT, [(each, each) for each in by_condition] or [("", "")])
        self.limits.setPlaceholderText(f"Such as {output.name} > 10")
        if not self.limits.isModified():
            self.limits.setText("; ".join(asked.limits))
        view = self._choose_view(limit := by_condition.get(self._limit))
        self._offer_safety(bool(limit and self.document.fit), asked.safe)
        if self.is_new(self._limit, view):
            self._show_distribution([each.at for each in bounds_of(output)])
            self.findings.tell(limit_findings(limit) if limit else [Finding(_HINT)], headlines=bool(limit))
            self.plot.compute(partial(_figure, self.analysis, output.name, limit, *view))

    def _choose_view(self, limit: LimitResult | None) -> tuple[str, ...]:
        names = charts.drivers(limit) if limit else []
        views = [("The chance along each input", "along"), ("What drives it", "drivers")][: 2 if names else 1]
        pairs = [(a, b) for n, b in enumerate(names[:_MOST_PANELS]) for a in names[:n]] if self.document.fit else []
        maps = [(f"A map of {a} and {b}", ("map", a, b)) for a, b in pairs]
        return self.choose("Sho&w", [*((text, (key,)) for text, key in views), *maps])

    def _offer_safety(self, applies: bool, safe: float | None) -> None:
        label, is_first = "Sa&fe ranges", "Sa&fe ranges" not in self.choosers
        self.page.chosen[label], known = safe, [value for _, value in _SAFE]
        choices = _SAFE if safe in known else [*_SAFE, (f"Under {safe:g}", safe)]
        self.choose(label, choices if applies else choices[:1])
        if is_first:
            self.choosers[label].chosen.connect(lambda chance: self.shell.analyser.ask("Set safety", {"safe": chance}))

    def _show_distribution(self, limits: Sequence[float]) -> None:
        work = partial(density_chart, self.output, limits) if self.output.distribution else lambda: "It has no scale."
        self.distribution.follow(work)

    def _drag(self, drag: Drag) -> None:
        output, old = self.output, bound_of(self.output, self._limit)
        if output.distribution and not output.distribution.labels:
            bound, chance = moved(output, old, drag.x[1])
            self._show_distribution([bound.at, *(each.at for each in bounds_of(output) if each != old)])
            self.findings.tell([Finding(f"The chance that {bound.condition} is {chance}.")], headlines=1)
            if drag.ended:
                shown = self.analysis.study.settings.questions.limits
                self._ask([*(each for each in shown if not old or each != self._limit), bound.condition])

    def _ask(self, conditions: list[str]) -> None:
        conditions, safe = list(dict.fromkeys(filter(None, conditions))), self.document.settings.questions.safe
        try:
            table = arrange(self.analysis.study.table, self.analysis.study.settings.selection)
            outputs = [event_of(condition, table, self.document.samples).output for condition in conditions]
            self.shell.analyser.ask("Set the limits", {"limits": conditions, "safe": safe if conditions else None})
        except InputError as error:
            self.page.banner.error(str(error))
            return
        self.page.banner.clear()
        self.limits.setModified(False)
        self.page.chosen[_LIMIT] = conditions[-1] if conditions else None
        self.document.show_output(outputs[-1] if outputs else self.output.name)


def _figure(
    analysis: Analysis, output: str, limit: LimitResult | None, view: str, *pair: str
) -> Figure | Job[Figure] | str:
    if not limit or not limit.inputs:
        return "There is nothing to draw." if limit else "A limit's chance along each input is drawn here."
    if view == "along":
        return charts.along_panels(limit, sample_of(analysis, output).inputs, _MOST_PANELS)
    return charts.drivers_chart(limit, _MOST_BARS) if view == "drivers" else _mapping(analysis, limit, *pair)


def _mapping(analysis: Analysis, limit: LimitResult, *pair: str) -> Job[Figure]:
    return charts.map_chart((yield from chance_map(analysis, limit.condition, *pair)))
