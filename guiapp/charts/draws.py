"""The ranking with the posterior draws themselves in place of bars (the thesis's Fig. 5.12)."""

from dataclasses import replace

import numpy as np

from engine.fitting.fit import Fit
from engine.result import OutputResult
from guiapp.charts.chart import Bars, Chart, Layer, Points
from guiapp.charts.ranking import ranking_chart

_MOST_INPUTS, _MOST_DRAWS = 30, 256


def draws_chart(output: OutputResult, fit: Fit, key: str = "mi", threshold: float | None = None) -> Chart:
    """An unbounded measure keeps its arrow and has no draws."""
    chart, places = (
        ranking_chart(output, key, threshold, _MOST_INPUTS),
        {e.name: j for j, e in enumerate(output.inputs)},
    )
    draws = np.concatenate(fit.posterior[key])
    draws = draws[:: -(-len(draws) // _MOST_DRAWS)]
    scatter, medians = np.random.default_rng(0).uniform(-0.3, 0.3, len(draws)), []
    clouds: list[Layer] = []
    for row, name in enumerate(chart.y.categories):
        each = output.inputs[places[name]]
        medians.append(each.measures[key].median)
        if medians[-1] is not None:
            legend = f"Draws, {each.verdict}"
            clouds.append(
                Points(draws[:, places[name]], row + scatter, size=3, colour=each.verdict, name=legend, opacity=0.4)
            )
    dots = Points(np.array(medians, float), np.arange(len(medians)), size=7, colour="ink", name="Median")
    return replace(chart, layers=[*clouds, *(layer for layer in chart.layers if not isinstance(layer, Bars)), dots])
