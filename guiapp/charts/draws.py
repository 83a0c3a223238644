"""The ranking with the posterior draws themselves in place of bars (the thesis's Fig. 5.12)."""

from dataclasses import replace

import numpy as np

from engine.fitting.fit import Fit
from engine.output import OutputResult
from guiapp.charts.chart import Bars, Chart, Labels, Layer, Points
from guiapp.charts.ranking import ranking_chart

_MOST_INPUTS, _MOST_DRAWS = 30, 256


def draws_chart(output: OutputResult, fit: Fit, key: str = "mi", threshold: float | None = None) -> Chart:
    """Chart the ranking with the posterior draws as points. An unbounded measure keeps its arrow and has no draws."""
    chart, names = ranking_chart(output, key, threshold, _MOST_INPUTS), [each.name for each in output.inputs]
    places, draws = [names.index(name) for name in chart.y.categories], np.concatenate(fit.posterior[key])
    draws = draws[:: -(-len(draws) // _MOST_DRAWS), places]
    medians = np.array([output.inputs[j].measures[key].median for j in places], float)
    draws[:, np.isnan(medians)], scatter = np.nan, np.random.default_rng(0).uniform(-0.3, 0.3, len(draws))
    layers: list[Layer] = [
        Points(draws[:, row], row + scatter, size=3, colour=verdict, name=f"Draws, {verdict}", opacity=0.4)
        for row, verdict in enumerate(output.inputs[j].verdict for j in places)
    ]
    for layer in chart.layers:
        if isinstance(layer, Labels):  # moved clear of the draws
            layers.append(replace(layer, x=np.fmax(layer.x, draws.max(axis=0)[np.round(layer.y).astype(int)])))
        elif not isinstance(layer, Bars):
            layers.append(layer)
    layers.append(Points(medians, np.arange(len(places)), size=7, colour="ink", name="Median"))
    return replace(chart, layers=layers)
