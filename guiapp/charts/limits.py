"""A limit's chance along each input, and over two."""

from collections.abc import Sequence

import numpy as np

from engine.answers import ChanceCurve, LimitResult
from engine.exploring.chance_map import ChanceMap
from engine.runs.table import Column
from guiapp.charts.answers import banded, shares_chart
from guiapp.charts.chart import Axis, Chart, HeatMap, Layer, Panels, Rule, Span
from guiapp.charts.columns import axis_of
from guiapp.charts.ranking import only_some
from guiapp.charts.response import column_axis
from guiapp.findings.numbers import number
from guiapp.findings.order import sort_key

_RARE, _DECADES = 0.02, 3  # a rarer limit gets a log axis, which ends this far below its chance


def drivers(limit: LimitResult) -> list[str]:
    """Name the inputs, those that tell most of the limit first."""
    return [each.name for each in sorted(limit.inputs, key=lambda each: sort_key(each.measures["mi"]))]


def drivers_chart(limit: LimitResult, most: int) -> Chart:
    return shares_chart(f"What drives {limit.condition}", limit.inputs, most)


def along_panels(limit: LimitResult, columns: Sequence[Column], most: int) -> Panels:
    """Chart a limit's chance along each of its leading inputs, with any safe ranges.

    Parameters
    ----------
    limit
        One of an output's `limits`.
    columns
        The runs' columns, for the inputs' units and categories.
    most
        Show only this many inputs.

    Returns
    -------
    Panels
        A description that `save_figure` can draw.
    """
    matter = sum(each.verdict != "negligible" for each in limit.inputs)
    by_name, names = {column.name: column for column in columns}, drivers(limit)[: min(most, matter or 1)]
    chance = limit.chance.estimate or 0
    least = chance / 10**_DECADES if 0 < chance < _RARE else 0
    top = max(max(limit.profiles[name].high) for name in names)
    y = Axis("Chance", bool(least), limits=(least, 2 * max(top, chance) if least else 1.05 * top or 1))
    charts = [_along(limit, by_name[name], y, least) for name in names]
    caption = "The other inputs follow their distribution. Bands and whiskers are 95% intervals."
    caption += f" Chances under {number(least)} are drawn at that value." * bool(least)
    title = f"The chance that {limit.condition}"
    return Panels(title, charts, min(len(charts), 2), caption + only_some(len(names), len(limit.inputs)))


def _along(limit: LimitResult, column: Column, y: Axis, least: float) -> Chart:
    x, *curves = (each for _, each in limit.profiles[column.name])
    low, median, high = np.maximum(curves, least).tolist()
    layers: list[Layer] = []
    if limit.safe and (ends := limit.safe.ranges.get(column.name)):
        start, stop = (own if end is None else end for end, own in zip(ends, (x[0], x[-1]), strict=True))
        layers.append(Span("x", start, max(start, stop), colour=2, name="Safe range", opacity=0.15))
    layers += banded(
        ChanceCurve(x=x, low=low, median=median, high=high), "At this value", "main", column.kind != "continuous"
    )
    layers.append(Rule("y", limit.chance.estimate or 0, colour="muted", name="Overall"))
    return Chart("", column_axis(column, axis_of(column).log and x[0] > 0), y, layers)


def map_chart(found: ChanceMap) -> Chart:
    axes = [
        Axis(column_axis(column).label, categories=tuple(_labels(column, values[::way])))
        for column, values, way in zip(found.inputs, found.values, (1, -1), strict=True)
    ]
    shades = HeatMap(found.chances[::-1], (0, max(found.chances.max(), 1e-12)), "Chance")
    caption = "The other inputs follow their distribution."
    return Chart(f"The chance that {found.condition}, over two inputs", axes[0], axes[1], [shades], caption)


def _labels(column: Column, values: np.ndarray) -> list[str]:
    return [column.levels[int(value)] if column.levels else number(float(value)) for value in values]
