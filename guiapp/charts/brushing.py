"""The runs in parallel coordinates and in scatter plots, with those inside some ranges picked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.runs.associations import subsample
from engine.runs.table import Column
from guiapp.charts.chart import Axis, Chart, Intervals, Labels, Layer, Line, Panels, Points
from guiapp.charts.columns import axis_of, some_rows, spread
from guiapp.charts.ranking import only_some
from guiapp.findings.numbers import number

Ranges = Mapping[str, tuple[float, float]]
_MOST_LINES = 400  # of those inside the ranges, and of the others


@dataclass(frozen=True, eq=False)
class Scaled:
    """A column along an axis that runs from 0 at its highest value to 1 at its lowest."""

    column: Column

    @cached_property
    def _log(self) -> bool:
        return axis_of(self.column).log

    @cached_property
    def _ends(self) -> Array:
        ends = np.array([self.column.values.max(), self.column.values.min()])
        return np.log(ends) if self._log else ends

    def place(self, values: Array) -> Array:
        return ((np.log(values) if self._log else values) - self._ends[0]) / (self._ends[1] - self._ends[0])

    def value(self, place: float) -> float:
        """Give the value at a place. Past either end it is that end's own, so that its run is included."""
        if not 0 < place < 1:
            return float(self.column.values.max() if place <= 0 else self.column.values.min())
        scaled = self._ends[0] + place * (self._ends[1] - self._ends[0])
        return float(np.exp(scaled) if self._log else scaled)

    def text(self, value: float) -> str:
        return self.column.levels[round(value)] if self.column.levels else number(value)


def inside(columns: Sequence[Column], ranges: Ranges) -> Array:
    chosen = np.ones(len(columns[0].values), bool)
    for column in columns:
        if ends := ranges.get(column.name):
            chosen &= (ends[0] <= column.values) & (column.values <= ends[1])
    return chosen


def parallel_chart(axes: Sequence[Scaled], ranges: Ranges, chosen: Array) -> Chart:
    across, layers, drawn = np.arange(len(axes)), list[Layer](), 0
    for is_inside in False, True:
        rows = np.flatnonzero(chosen == is_inside)
        drawn += len(rows := rows[subsample(len(rows), _MOST_LINES)])
        places = np.column_stack([*(axis.place(axis.column.values[rows]) for axis in axes), np.full(len(rows), np.nan)])
        x, opacity = np.tile(np.append(across, np.nan), len(rows)), 0.15 if len(rows) > 100 else 0.5
        layers.append(Line(x, places.ravel(), thin=True, colour="main" if is_inside else "muted", opacity=opacity))
    layers.append(Intervals(across, np.zeros(len(axes)), np.ones(len(axes)), colour="ink"))
    for place, beyond in (0, -0.08), (1, 1.08):
        texts = [axis.text(axis.value(place)) for axis in axes]
        layers.append(Labels(across, np.full(len(axes), beyond), texts, "centre", colour="ink"))
    for j, axis in enumerate(axes):
        if ends := ranges.get(axis.column.name):
            high, low = axis.place(np.clip(ends, axis.value(1), axis.value(0)))
            layers.append(Line([j, j, j + 0.04, j + 0.04, j], [low, high, high, low, low], colour="warning"))
    names, up = tuple(axis.column.name for axis in axes), Axis(categories=("Highest", "Lowest"), limits=(-0.16, 1.16))
    caption = "Each line is a run." + only_some(drawn, len(chosen), "runs")
    return Chart("The runs side by side", Axis(categories=names), up, layers, caption)


def brushed_scatters(output: Column, inputs: Sequence[Column], chosen: Array) -> Panels:
    rows = np.union1d(some_rows(len(chosen)), np.flatnonzero(chosen)[some_rows(int(chosen.sum()))])
    y, own, charts = spread(output, rows), chosen[rows], []
    for column in inputs:
        x = spread(column, rows)
        layers = (
            Points(x[~own], y[~own], size=3, colour="muted", opacity=0.3),
            Points(x[own], y[own], size=4, opacity=0.6),
        )
        charts.append(Chart("", axis_of(column), axis_of(output), layers))
    return Panels(
        f"{output.name} against each input", charts, len(charts), only_some(len(rows), len(chosen), "runs").strip()
    )
