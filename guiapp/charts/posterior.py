"""What a model's draws look like: histograms of a measure, and the chains' traces."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.estimates import InputResult
from engine.fitting.fit import Fit
from engine.output import OutputResult
from guiapp.charts.chart import Axis, Chart, Histogram, Labels, Layer, Line, Panels, Rule, Span
from guiapp.charts.ranking import only_some
from guiapp.findings.numbers import measure_label, point
from guiapp.findings.order import leading

_BINS = 24


def posterior_histograms(output: OutputResult, fit: Fit, key: str = "mi", most: int = 6) -> Panels:
    names = [each.name for each in output.inputs]
    inputs = leading(output, most, key)
    charts = [_histogram(each, fit.posterior[key][..., names.index(each.name)].ravel(), key) for each in inputs]
    caption = "The values that the runs leave plausible. Each panel has its own scale."
    title = f"Posterior: {measure_label(key)}"
    return Panels(title, charts, min(len(charts), 3), caption + only_some(len(inputs), len(names)))


def _histogram(each: InputResult, draws: Array, key: str) -> Chart:
    found = each.measures[key]
    if found.estimate is None or found.low is None or found.high is None:
        text = Labels([0.5], [0.5], [point(found, key)], "centre", colour="ink")
        return Chart(each.name, Axis(limits=(0, 1)), Axis("Draws", limits=(0, 1)), [text])
    counts, edges = np.histogram(draws, _BINS, (draws.min(), max(draws.max(), draws.min() * 1.001) or 0.001))
    layers = [
        Span("x", found.low, found.high, colour="muted", name="95% interval", opacity=0.18),
        Histogram(edges, counts, colour=each.verdict, name=each.verdict.capitalize(), opacity=0.8),
        Rule("x", found.estimate, "solid", colour="ink", name="Mean"),
    ]
    return Chart(each.name, Axis(), Axis("Draws"), layers)


def trace_chart(title: str, chains: Sequence[Array], first_step: int = 0, warm_up: int = 0) -> Chart:
    """One quantity in each chain, from `History.parameters()` or, with `first_step`, from `History.measures()`."""
    layers: list[Layer] = [Span("x", 0, warm_up, colour="muted", name="Warm-up", opacity=0.15)] if warm_up else []
    for place, values in enumerate(chains):
        name = f"Chain {place + 1}" if len(chains) <= 8 else ""
        layers.append(Line(first_step + np.arange(len(values)), values, thin=True, colour=place, name=name))
    return Chart(title, Axis("Step"), Axis(), layers, "Chains that have converged overlap, and show no drift.")


def trace_panels(output: OutputResult, fit: Fit, most: int = 3) -> Panels:
    """The MI of the leading inputs, over the draws that the result rests on."""
    names = [each.name for each in output.inputs]
    charts = [
        trace_chart(each.name, list(fit.posterior["mi"][..., names.index(each.name)])) for each in leading(output, most)
    ]
    return Panels(f"Chains: {measure_label('mi')}", charts, len(charts), charts[0].caption)
