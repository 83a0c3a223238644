"""Several outputs at once: a grid of inputs by outputs, and a time series' indices over time."""

from collections.abc import Sequence

import numpy as np

from engine.estimates import Estimate, Joint
from engine.output import OutputResult
from guiapp.charts.chart import Axis, Band, Chart, HeatMap, Layer, Line, Stroke
from guiapp.charts.intervals import Bar, interval_chart
from guiapp.charts.ranking import cell_text, only_some
from guiapp.findings.numbers import measure_label, point
from guiapp.findings.order import leading_names, size, sort_key

_UNDEFINED = Estimate(estimate=None)
_STROKES: tuple[Stroke, ...] = ("solid", "dashed", "dotted")


def outputs_chart(outputs: Sequence[OutputResult], key: str = "mi", most: int = 8) -> Chart:
    """Chart a heat map with a row per output, and a column for each of the `most` leading inputs."""
    names = leading_names(outputs, key)
    grid = _estimates(outputs, names[:most], key)
    values = np.array([[size(found) for found in row] for row in grid])
    largest = float(np.max(values, where=np.isfinite(values), initial=0)) or 1.0
    texts = [[cell_text(point(found, key)) for found in row] for row in grid]
    return Chart(
        f"{measure_label(key)} for each output",
        Axis(categories=tuple(names[:most])),
        Axis(categories=tuple(output.name for output in outputs)),
        [HeatMap(np.clip(values, 0, largest), (0, largest), texts=texts)],
        "A stronger shade marks an input that matters more to that output." + only_some(len(grid[0]), len(names)),
    )


def time_chart(steps: Sequence[OutputResult], key: str = "mi", most: int = 6) -> Chart:
    """The leading inputs over one of `guiapp.findings.order.series`."""
    names, times = leading_names(steps, key), np.array([step.time for step in steps], float)
    layers: list[Layer] = []
    for place, column in enumerate(zip(*_estimates(steps, names[:most], key), strict=True)):
        values, low, high = np.array([(found.estimate, found.low, found.high) for found in column], float).T
        layers.insert(0, Band(times, low, high, colour=place, opacity=0.15))
        layers.append(Line(times, values, _STROKES[place // 3 % 3], colour=place, name=names[place]))
    return Chart(
        f"What shapes {steps[0].series} over time",
        Axis("Time", log=bool(times[0] > 0 and np.median(times) < times[-1] / 4 and times[-1] > 50 * times[0])),
        Axis(measure_label(key)),
        layers,
        "Each time is analysed by itself. Bands are 95% intervals; a gap is an unbounded or undefined value."
        + only_some(len(names[:most]), len(names)),
    )


def joint_chart(joint: Joint, most: int | None = None) -> Chart:
    shares = sorted(joint.energy_shares.items(), key=lambda item: sort_key(item[1]))[:most]
    return interval_chart(
        f"{joint.name}, taken as a whole",
        "Energy share",
        [name for name, _ in shares],
        [Bar(row, found) for row, (_, found) in enumerate(shares)],
        f"How much closer, as a share, two runs' {len(joint.outputs):,} outputs lie when the runs agree in this input."
        + only_some(len(shares), len(joint.energy_shares)),
    )


def _estimates(outputs: Sequence[OutputResult], names: Sequence[str], key: str) -> list[list[Estimate]]:
    by_name = ({each.name: each.measures[key] for each in output.inputs if key in each.measures} for output in outputs)
    return [[found.get(name, _UNDEFINED) for name in names] for found in by_name]
