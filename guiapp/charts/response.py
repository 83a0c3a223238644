"""How the output's distribution moves with one input."""

import numpy as np

from engine.arrays import Array
from engine.exploring.response import Response
from engine.runs.table import Column
from engine.wording import with_unit
from guiapp.charts.chart import Axis, Band, Chart, Intervals, Layer, Line, Points
from guiapp.findings.order import meanings

_MOST_POINTS = 1500
_SPREADS = (0, 4, "90% of runs", 0.16), (1, 3, "50% of runs", 0.3)


def column_axis(column: Column, log: bool = False) -> Axis:
    return Axis(with_unit(column.name, column.unit), log, column.levels if column.kind == "category" else ())


def shown_rows(runs: int) -> Array:
    """As many runs as a scatter plot can show."""
    return np.sort(np.random.default_rng(0).permutation(runs)[:_MOST_POINTS])


def scattered(column: Column, rows: Array) -> Array:
    """The values, with a category's spread sideways so that its runs do not hide one another."""
    jitter = np.random.default_rng(1).uniform(-0.18, 0.18, len(rows)) if column.kind == "category" else 0
    return column.values[rows] + jitter


def response_chart(response: Response) -> Chart:
    name, output = response.input.name, response.output
    x_axis, title = column_axis(response.input, response.log_input), f"{output.name} against {name}"
    others = "The other inputs follow their distribution." + meanings(output, response.input)
    if len(levels := np.unique(output.values)) == 2 and output.kind != "continuous":
        low, median, high = (np.clip((part - levels[0]) / np.ptp(levels), 0, 1) for part in response.mean)
        event = output.levels[int(levels[1])] if output.levels else f"{levels[1]:g}"
        caption = f"The chance that {output.name} is {event}, with its 95% credible interval. {others}"
        y_axis = Axis(f"Chance that {output.name} is {event}", limits=(-0.03, 1.03))
        return Chart(title, x_axis, y_axis, _mean(response, low, median, high, "Chance"), caption)
    rows = shown_rows(len(output.values))
    runs = Points(
        scattered(response.input, rows), output.values[rows], size=3, colour="muted", opacity=0.5, name="Runs"
    )
    caption = f"Where {output.name} falls at each value of {name}, and its mean with a 95% credible interval. {others}"
    layers = runs, *_spread(response), *_mean(response, *response.mean, "Mean")
    return Chart(title, x_axis, column_axis(output, response.log_output), layers, caption)


def _spread(response: Response) -> list[Layer]:
    x, quantiles = response.values, response.quantiles
    if not response.discrete:
        bands = [Band(x, quantiles[a], quantiles[b], name=name, opacity=opacity) for a, b, name, opacity in _SPREADS]
        return [*bands, Line(x, quantiles[2], name="Median")]
    half = 0.3 * (np.diff(x).min() if len(x) > 1 else 1)
    sides = x[:, None] + [-half, half]
    boxes = [
        Band(ends, quantiles[a, [k, k]], quantiles[b, [k, k]], name=name, opacity=opacity)
        for a, b, name, opacity in _SPREADS
        for k, ends in enumerate(sides)
    ]
    return [*boxes, *(Line(ends, quantiles[2, [k, k]], name="Median") for k, ends in enumerate(sides))]


def _mean(response: Response, low: Array, median: Array, high: Array, name: str) -> list[Layer]:
    x = response.values
    if response.discrete:
        return [Intervals(x, low, high, colour="warning"), Points(x, median, "diamond", 7, colour="warning", name=name)]
    return [Band(x, low, high, colour="warning"), Line(x, median, "dashed", colour="warning", name=name)]
