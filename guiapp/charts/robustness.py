"""An input's MI under other priors, and with fewer runs."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.output import OutputResult
from engine.rechecks import Variant
from guiapp.charts.chart import Axis, Band, Chart, Intervals, Labels, Layer, Line, Panels, Points, Rule, Span
from guiapp.charts.ranking import only_some
from guiapp.findings.numbers import measure_label
from guiapp.findings.order import leading


def prior_sensitivity_panels(output: OutputResult, variants: Sequence[Variant], most: int = 9) -> Panels:
    results, names = [output, *(result for _, result in variants)], ("As analysed", *(name for name, _ in variants))
    rows, charts = np.arange(len(results)), []
    for each in leading(output, most):
        values, low, high = _information(results, each.name)
        layers = [
            Span("x", low[0], high[0], opacity=0.15, name="As analysed, 95%"),
            Intervals(rows, low, high, True, colour="ink", name="95% interval"),
            *_dots(values, rows, results, each.name),
        ]
        charts.append(_panel(each.name, Axis("MI (nats)"), Axis(categories=names), layers, values))
    caption = "Each row is a shorter fit with one part of the prior made four times weaker or stronger."
    return _panels(f"{measure_label('mi')} under other priors", charts, caption, output)


def learning_panels(output: OutputResult, variants: Sequence[Variant], most: int = 9) -> Panels:
    results, charts = [*(result for _, result in variants), output], []
    runs = np.array([result.runs_used for result in results])
    for each in leading(output, most):
        values, low, high = _information(results, each.name)
        layers = [
            Band(runs, low, high, name="95% interval"),
            Rule("y", 0, "solid", colour="muted"),
            Line(runs, values),
            *_dots(runs, values, results, each.name),
        ]
        charts.append(_panel(each.name, Axis("Runs", log=True), Axis("MI (nats)"), layers, values))
    caption = "Each point analyses a random part of the runs. A curve that still climbs would climb on with more runs."
    return _panels(f"{measure_label('mi')} against the number of runs", charts, caption, output)


def _information(results: Sequence[OutputResult], name: str) -> Array:
    """Rows of the estimates and of the intervals' ends."""
    found = [each.measures["mi"] for result in results for each in result.inputs if each.name == name]
    return np.array([(mi.estimate, mi.low, mi.high) for mi in found], float).T


def _dots(x: Array, y: Array, results: Sequence[OutputResult], name: str) -> list[Layer]:
    verdicts = np.array([each.verdict for result in results for each in result.inputs if each.name == name])
    return [
        Points(x[own], y[own], symbol, 7, colour=verdict, name=verdict.capitalize())  # type: ignore[arg-type]
        for verdict, symbol in (("influential", "circle"), ("unresolved", "diamond"), ("negligible", "square"))
        if (own := verdicts == verdict).any()
    ]


def _panel(name: str, x: Axis, y: Axis, layers: Sequence[Layer], values: Array) -> Chart:
    if np.isnan(values).all():
        unit = Axis(limits=(0, 1))
        return Chart(name, unit, unit, [Labels([0.5], [0.5], ["unbounded"], "centre", colour="ink")])
    return Chart(name, x, y, layers)


def _panels(title: str, charts: Sequence[Chart], caption: str, output: OutputResult) -> Panels:
    return Panels(title, charts, min(len(charts), 3), caption + only_some(len(charts), len(output.inputs)))
