"""What if the inputs were otherwise: sliders make a scenario, and its answers follow."""

from collections.abc import Mapping
from functools import partial

from engine.analysis import Analysis
from engine.exploring.asking import limit_under
from engine.exploring.fitted import fitted
from engine.inputs.declared import Declared
from engine.inputs.marginals import Marginal
from engine.jobs import Job
from engine.study import WhatIf
from guiapp.charts.answers import density_chart, scenario_chart, scenario_ranking_chart, shares_chart
from guiapp.charts.chart import Figure
from guiapp.charts.limits import drivers_chart
from guiapp.charts.ranking import ranking_chart
from guiapp.findings.answers import scenario_findings
from guiapp.findings.sentences import Finding
from guiapp.pages.controls import button, column, row, scrolling, yielding
from guiapp.pages.results.adjusters import Adjusters
from guiapp.pages.results.bounds import bounds_of
from guiapp.pages.results.findings import Findings
from guiapp.pages.tabs import ResultTab
from guiapp.plots import Plot
from guiapp.window.worker import Worker

OWN = "the adjusted inputs"  # the name of the sliders' scenario
_SCENARIO, _MOST_ADJUSTED, _MOST_BARS = "S&cenario", 12, 6
_HINT = "Move an input's centre, or narrow its spread, and see what becomes of the output and of each limit."


class WhatIfTab(ResultTab):
    title = "What If"

    def applies(self) -> bool:
        return bool(self.output.scenarios or (self.document.fit and self.output.distribution))

    def build(self) -> None:
        self.plot, self.drivers, self.findings = Plot(captioned=False), Plot(captioned=False), Findings()
        self.adjusters, self._area, self._preparer = Adjusters({}), scrolling(column(), 44), Worker(self)
        self.reset = button("&Reset", partial(self._adjust, {}))
        self.column.removeItem(self.controls)
        right = column(yielding(self.findings, 110), self.controls, (row((self.plot, 1), (self.drivers, 1)), 3))
        self.column.addLayout(row(column((self._area, 1), self.reset), (right, 1)), 1)

    def refresh(self) -> None:
        analysis, output = self.analysis, self.output
        if self.page.is_new("sliders", self.document.fit) and self.document.fit:
            self._preparer.start(partial(_laws, analysis, output.name, self.ranked_names), self._take)
        self.adjusters.show_laws(adjusted := self._adjusted())
        self.reset.setEnabled(bool(adjusted))
        by_name = {each.name: each for each in output.scenarios}
        scenario = by_name.get(self.choose(_SCENARIO, [(name, name) for name in by_name] or [("", "")]))
        limits = [(each.condition, each.condition) for each in output.limits if each.inputs and self.document.fit]
        condition = self.choose("&Drivers of", [*limits, (output.name, "")])
        if not self.is_new(scenario and scenario.name, condition):
            return
        self.findings.tell(scenario_findings(scenario, output) if scenario else [Finding(_HINT)])
        if not scenario:
            present = next((each for each in output.limits if each.condition == condition), None)
            self.plot.compute(partial(density_chart, output, [each.at for each in bounds_of(output)]))
            self.drivers.compute(
                partial(drivers_chart, present, _MOST_BARS)
                if present
                else partial(ranking_chart, output, most=_MOST_BARS)
            )
            return
        self.plot.follow(partial(scenario_chart, scenario, output))
        ranking = partial(scenario_ranking_chart, scenario, output, _MOST_BARS)
        self.drivers.compute(partial(_drivers, analysis, condition, scenario.name) if condition else ranking)

    def _adjusted(self) -> Mapping[str, Marginal]:
        scenarios = self.document.settings.questions.scenarios
        return next((each.distributions.marginals for each in scenarios if each.name == OWN), {})

    def _take(self, laws: dict[str, Marginal]) -> None:
        self.adjusters = Adjusters(laws)
        self.adjusters.changed.connect(self._adjust)
        self.adjusters.show_laws(self._adjusted())
        self._area.setWidget(self.adjusters)
        self.page.order_focus()

    def _adjust(self, laws: Mapping[str, Marginal]) -> None:
        others = [each for each in self.document.settings.questions.scenarios if each.name != OWN]
        own = [WhatIf(name=OWN, distributions=Declared(marginals=laws))] if laws else []
        self.page.chosen[_SCENARIO] = OWN
        self.shell.analyser.ask("Adjust the inputs", {"scenarios": [*others, *own]})


def _laws(analysis: Analysis, output: str, ranked: list[str]) -> dict[str, Marginal]:
    """Give the laws of the leading inputs that are continuous."""
    found = fitted(analysis, output)
    pairs = zip(found.sample.inputs, found.problem.inputs.marginals, strict=True)
    laws = {c.name: law for c, law in pairs if c.kind == "continuous" and law.quantile(0.95) > law.quantile(0.05)}
    return {name: laws[name] for name in [name for name in ranked if name in laws][:_MOST_ADJUSTED]}


def _drivers(analysis: Analysis, condition: str, scenario: str) -> Job[Figure]:
    limit = yield from limit_under(analysis, condition, scenario)
    return shares_chart(f"What then drives {condition}", limit.inputs, _MOST_BARS)
