"""Where along an input's range it moves the output."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.estimates import InputResult
from engine.questions.band import wants_log_axis
from engine.runs.table import Column
from engine.wording import with_unit
from guiapp.charts.chart import Axis, Band, Chart, Intervals, Layer, Line, Points, Rule
from guiapp.charts.response import column_axis, scattered, shown_rows
from guiapp.findings.numbers import measure_label, number
from guiapp.findings.order import meanings

_MOST_CLASSES, _MOST_DECADES = 12, 8


def separation_chart(each: InputResult, key: str = "delta", levels: Sequence[str] = ()) -> Chart | None:
    """Chart an input's separation curve; None if it has none for this measure.

    `levels` names the values of a category.
    """
    if not each.curve or key not in each.curve.distances:
        return None
    order = np.argsort(each.curve.centres)
    x, y = np.array(each.curve.centres)[order], np.array(each.curve.distances[key])[order]
    layers: list[Layer] = [Rule("y", 0, "solid", colour="muted"), Points(x, y, size=7 if levels else 4)]
    if not levels:
        layers.append(Line(x, y))
    if (average := each.measures[key].estimate) is not None:
        layers.append(Rule("y", average, colour="ink", name="Over the whole range"))
    return Chart(
        f"Separation along {each.name}",
        Axis(with_unit(each.name, each.unit), log=not levels and wants_log_axis(x), categories=tuple(levels)),
        Axis(measure_label(key)),
        layers,
        "How far the output's distribution lies from its overall one when the input has this value." + meanings(each),
    )


def runs_chart(column: Column, output: Column) -> Chart:
    """The runs along one input, with the output's middle and spread in classes of equal size. It needs no model."""
    output, y_axis = _on_a_telling_scale(output)
    x, y, rows = column.values, output.values, shown_rows(len(output.values))
    heights = scattered(output, rows[::-1])[::-1]  # reversed, so that two categories do not share their jitter
    layers: list[Layer] = [Points(scattered(column, rows), heights, size=3, colour="muted", opacity=0.5, name="Runs")]
    levels, count = np.unique(x), int(np.clip(np.sqrt(len(x)) / 2.5, 2, _MOST_CLASSES))
    few = column.kind == "category" or len(levels) <= _MOST_CLASSES
    members = np.searchsorted(levels if few else np.quantile(x, np.arange(1, count) / count), x)
    classes = [members == member for member in np.unique(members)]
    centres = np.array([np.median(x[own]) for own in classes])
    if output.kind == "continuous":
        low, middle, high = np.array([np.quantile(y[own], [0.05, 0.5, 0.95]) for own in classes]).T
        if few:
            layers += [Intervals(centres, low, high, name="90% of runs"), Points(centres, middle, name="Median")]
        else:
            layers += [Band(centres, low, high, name="90% of runs", opacity=0.2), Line(centres, middle, name="Median")]
    elif len(output.levels) <= 2:
        layers.append(Points(centres, [y[own].mean() for own in classes], "diamond", colour="warning", name="Mean"))
    return Chart(
        f"{output.name} against {column.name}",
        column_axis(column, wants_log_axis(x)),
        y_axis,
        layers,
        "The runs, summarised in classes of the input.",
    )


def _on_a_telling_scale(output: Column) -> tuple[Column, Axis]:
    """Choose the output's axis, logarithmic if it is skewed.

    Zeros, and values many decades below the rest, are then drawn at its foot.
    """
    y = output.values
    if output.kind == "continuous" and y.min() >= 0 and y.max() > 0:
        foot = 10 ** np.floor(np.log10(max(y[y > 0].min(), y.max() / 10**_MOST_DECADES)))
        if wants_log_axis(raised := np.maximum(y, foot)):
            axis, limit = column_axis(output, log=True), f", floored at {number(foot)}" * bool(y.min() < foot)
            return replace(output, values=raised), replace(axis, label=axis.label + limit)
    return output, column_axis(output)
