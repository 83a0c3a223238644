"""The output's predicted distribution at chosen inputs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.exploring.predictive import Prediction
from engine.runs.table import Column
from guiapp.charts.chart import Axis, Band, Bars, Chart, Figure, Intervals, Layer, Line, Panels, Points
from guiapp.charts.response import column_axis
from guiapp.findings.numbers import number

_MOST_NAMED = 12
_DENSITY, _MASSES = "Other values", "Exact values"
_MEDIAN, _CREDIBLE, _RUNS, _KEPT = "Posterior median", "95% credible", "All the runs", "Kept for comparison"


def prediction_figure(output: Column, prediction: Prediction, kept: Prediction | None = None) -> Figure:
    """A density, the probabilities of single values, or both side by side."""
    title, charts = f"{output.name} at these inputs", _charts(output, prediction, kept)
    caption = "The band is the doubt that the runs leave about the curve, not the scatter of the output."
    if not len(prediction.y):
        caption = "Whiskers are the doubt that the runs leave about each probability."
    elif np.isfinite(prediction.quantiles).all():
        low, middle, high = map(number, prediction.quantiles)
        spread = f"The median is {middle}; nine runs in ten would fall from {low} to {high}."
        caption = f"{spread if low != high else f'At least nine runs in ten would give {middle}.'} {caption}"
    return replace(charts[0], title=title, caption=caption) if len(charts) == 1 else Panels(title, charts, 2, caption)


def slices_figure(output: Column, along: str, predictions: Mapping[str, Prediction]) -> Panels:
    """Predictions at several values of one input, by the text of each value, on common axes."""
    rows = {text: _charts(output, prediction, None) for text, prediction in predictions.items()}
    tops = {
        _DENSITY: max(np.r_[each.density.high, each.overall].max(initial=0) for each in predictions.values()),
        _MASSES: max(np.r_[each.probabilities.high, each.shares].max(initial=0) for each in predictions.values()),
    }
    charts = [
        replace(chart, title=f"{along} = {text}", y=replace(chart.y, limits=(0, 1.05 * tops[chart.title])))
        for text, row in rows.items()
        for chart in row
    ]
    columns = 2 if len(charts) > len(rows) or len(charts) == 4 else 3
    return Panels(
        f"{output.name} as {along} changes", charts, columns, "The other inputs are held where they were set."
    )


def _charts(output: Column, prediction: Prediction, kept: Prediction | None) -> list[Chart]:
    parts = (_density, prediction.y), (_probabilities, prediction.masses)
    return [draw(output, prediction, kept) for draw, values in parts if len(values)]


def _density(output: Column, prediction: Prediction, kept: Prediction | None) -> Chart:
    y, (low, median, high) = prediction.y, prediction.density
    layers: list[Layer] = [Band(y, 0 * y, prediction.overall, colour="muted", name=_RUNS, opacity=0.22)]
    if kept:
        layers.append(Line(y, kept.density.median, "dashed", colour="second", name=_KEPT))
    layers += [Band(y, low, high, name=_CREDIBLE), Line(y, median, name=_MEDIAN)]
    label = "Density of the logarithm" if prediction.logarithmic else "Density"
    return Chart(_DENSITY, column_axis(output, prediction.logarithmic), Axis(label), layers)


def _probabilities(output: Column, prediction: Prediction, kept: Prediction | None) -> Chart:
    values, (low, median, high) = prediction.masses, prediction.probabilities
    names = tuple(output.levels[int(value)] if output.levels else f"{value:.6g}" for value in values)
    named = len(values) <= _MOST_NAMED
    places = np.arange(len(values)) if named else values
    layers: list[Layer] = [
        Bars(places, median, 0.6 * (np.diff(places).min() if len(values) > 1 else 1), name=_MEDIAN, opacity=0.75),
        Intervals(places, low, high, colour="ink", name=_CREDIBLE),
        Points(places, prediction.shares, "diamond", 6, colour="warning", name="Share of all the runs"),
    ]
    if kept:
        layers.append(Points(places, kept.probabilities.median, "triangle", 6, colour="second", name=_KEPT))
    x = replace(column_axis(output), categories=names if named else ())
    return Chart(_MASSES, x, Axis("Probability", limits=(0, 1.02) if len(values) <= 2 else None), layers)
