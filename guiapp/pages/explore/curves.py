"""The output against each input: its distribution, the model's clusters, and the separation curves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.analysis import Analysis
from engine.exploring.clustering import clustering
from engine.exploring.fitted import fitted, sample_of
from engine.exploring.response import response
from engine.jobs import Job
from engine.output import OutputResult
from guiapp.charts.chart import Axis, Chart, Figure, Panels
from guiapp.charts.clustering import cluster_panels
from guiapp.charts.response import response_chart
from guiapp.charts.separation import separation_chart
from guiapp.findings.numbers import measure_label
from guiapp.pages.tabs import ModelTab, ResultTab

_PANELS = 6


class ResponseTab(ModelTab):
    title = "Along an Input"

    def refresh(self) -> None:
        names = self.ranked_names
        together = [(f"The leading {min(len(names), _PANELS)}", tuple(names[:_PANELS]))] * (len(names) > 1)
        chosen = self.choose("&Input", [*((name, (name,)) for name in names), *together])
        if self.is_new(chosen):
            self.plot.compute(partial(_responses, self.analysis, self.output.name, chosen))


def _responses(analysis: Analysis, output: str, names: Sequence[str]) -> Job[Figure]:
    charts = []
    for name in names:
        charts.append(response_chart((yield from response(fitted(analysis, output), name))))
    caption = "Each panel varies one input, while the others follow their distribution."
    return charts[0] if len(charts) == 1 else _panels(f"How {output} moves", charts, caption)


class ClustersTab(ModelTab):
    title = "Clusters"

    def applies(self) -> bool:
        return bool(self.document.fit and self.document.fit.clusterings)

    def refresh(self) -> None:
        fit = self.analysis.fits[self.output.name]
        kind = self.choose("Colour &by", [(kind, kind) for kind in fit.model.clusters])
        chain = self.choose("&Draw", [(f"Last of chain {n + 1}", n) for n in range(len(fit.chains))])
        names = self.choose_inputs(self.ranked_names, _PANELS)
        if self.is_new(kind, chain, names):
            self.plot.compute(partial(_clusters, self.analysis, self.output.name, chain, kind, names))


def _clusters(analysis: Analysis, output: str, chain: int, kind: str, names: Sequence[str]) -> Figure:
    found = fitted(analysis, output)
    return cluster_panels(found.sample, clustering(found, chain), kind, names)


class SeparationTab(ResultTab):
    title = "Separation Curves"

    def refresh(self) -> None:
        keys = next((list(each.curve.distances) for each in self.output.inputs if each.curve), ["mi"])
        key, names = self.choose_measure(keys), self.choose_inputs(self.ranked_names, _PANELS)
        if self.is_new(key, names):
            self.plot.compute(partial(_separations, self.analysis, self.output, key, names))


def _separations(analysis: Analysis, output: OutputResult, key: str, names: Sequence[str]) -> Figure | str:
    levels = {column.name: column.levels for column in sample_of(analysis, output.name).inputs}
    results = {each.name: each for each in output.inputs}
    charts = {name: chart for name in names if (chart := separation_chart(results[name], key, levels[name]))}
    if not charts:
        return "There are too few runs for separation curves."
    top = max(max(curve.distances[key]) for name in charts if (curve := results[name].curve)) or 1.0
    common = [replace(chart, y=Axis(limits=(-0.04 * top, 1.06 * top))) for chart in charts.values()]
    return _panels(f"Separation: {measure_label(key)}", common, common[0].caption)


def _panels(title: str, charts: Sequence[Chart], caption: str) -> Panels:
    named = [replace(chart, title=chart.x.label, x=replace(chart.x, label="")) for chart in charts]
    return Panels(title, named, 2 if len(named) == 4 else min(len(named), 3), caption)
