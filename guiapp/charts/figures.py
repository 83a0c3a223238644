"""What can be done with any figure: take its data, or change its axes' scales."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np

from guiapp.charts import chart as c
from guiapp.findings.table import Cell, Table

_COLUMNS = "Panel", "Series", "Mark", "X axis", "X", "Y axis", "Y", "Low", "High", "Value"


def charts_of(figure: c.Figure | None) -> Sequence[c.Chart]:
    return figure.charts if isinstance(figure, c.Panels) else [figure] if figure else []


def can_be_logarithmic(chart: c.Chart, direction: str) -> bool:
    return not getattr(chart, direction).categories and not any(isinstance(e, c.HeatMap) for e in chart.layers)


def rescaled(figure: c.Figure, logarithmic: Mapping[str, bool]) -> c.Figure:
    """Make the axes "x" or "y" logarithmic, or linear."""
    if isinstance(figure, c.Panels):
        return replace(figure, charts=[rescaled(chart, logarithmic) for chart in figure.charts])  # type: ignore[misc]
    for direction, log in logarithmic.items():
        if can_be_logarithmic(figure, direction) and (axis := getattr(figure, direction)).log != log:
            changed: dict[str, Any] = {direction: replace(axis, log=log, limits=None)}
            figure = replace(figure, **changed)
    return figure


def data_of(figure: c.Figure) -> Table:
    """List every point that a figure draws. A band's or a whisker's ends are under Low and High."""
    rows = [
        (chart.title or number, layer.name, type(layer).__name__.lower(), *_on(chart.x, x), *_on(chart.y, y), *rest)
        for number, chart in enumerate(charts_of(figure), 1)
        for layer in chart.layers
        for x, y, *rest in (map(_cell, point) for point in _points(layer))
    ]
    return Table(figure.title, _COLUMNS, rows)


def _cell(value: float | None) -> float | None:
    return None if value is None or np.isnan(value) else float(value)


def _on(axis: c.Axis, value: float | None) -> tuple[Cell, Cell]:
    is_named = value is not None and 0 <= round(value) < len(axis.categories)
    return axis.label, axis.categories[round(value or 0)] if is_named else value


def _points(layer: c.Layer) -> Iterator[tuple[Any, ...]]:
    """Give each mark's x, y, low, high and value."""
    none: Any = repeat(None)
    match layer:
        case c.Line() | c.Points():
            columns = [layer.x, layer.y]
        case c.Band():
            columns = [layer.x, none, layer.low, layer.high]
        case c.Bars():
            columns = [layer.values, layer.positions] if layer.horizontal else [layer.positions, layer.values]
        case c.Intervals():
            columns = [
                *([none, layer.positions] if layer.horizontal else [layer.positions, none]),
                layer.low,
                layer.high,
            ]
        case c.Histogram():
            columns = [none, layer.heights, layer.edges[:-1], layer.edges[1:]]
        case c.Rule():
            columns = [[layer.at], none] if layer.axis == "x" else [none, [layer.at]]
        case c.Span():
            columns = [none, none, [layer.low], [layer.high]]
        case c.HeatMap():
            (left, right, least, most), (rows, across) = layer.bounds(), layer.values.shape
            x, y = np.linspace(left, right, 2 * across + 1)[1::2], np.linspace(least, most, 2 * rows + 1)[1::2]
            columns = [np.tile(x, rows), np.repeat(y, across), none, none, layer.values.ravel()]
        case _:
            columns = [[]]
    return zip(*columns, *[none] * (5 - len(columns)), strict=False)
