"""The runs themselves: a column's histogram, scatter plots, and a first ranking."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.estimates import Estimate
from engine.runs.associations import subsample
from engine.runs.sample import Sample
from engine.runs.table import Column
from engine.wording import with_unit
from guiapp.charts.chart import Axis, Bars, Chart, Histogram, Layer, Panels, Points
from guiapp.charts.intervals import Bar, interval_chart
from guiapp.charts.ranking import only_some
from guiapp.findings.order import sort_key

MOST_POINTS = 2000


def some_rows(runs: int) -> Array:
    return np.arange(runs)[subsample(runs, MOST_POINTS)]


def axis_of(column: Column) -> Axis:
    """Make a column's axis: logarithmic where most of the values would otherwise crowd against zero."""
    values = column.values[some_rows(len(column.values))]
    values = values[np.isfinite(values)]
    crowded = column.kind == "continuous" and len(values) and 0 < np.median(values) < values.max() / 20
    return Axis(with_unit(column.name, column.unit), bool(crowded and np.nanmin(column.values) > 0), column.levels)


def spread(column: Column, rows: Array) -> Array:
    """Some values, with those of a few-level column moved a little so that they do not hide each other."""
    values = column.values[rows]
    if column.kind == "continuous" or len(gaps := np.diff(np.unique(values[np.isfinite(values)]))) == 0:
        return values
    return values + gaps.min() * np.random.default_rng(list(column.name.encode())).uniform(-0.2, 0.2, len(values))


def tally(values: Array, discrete: bool, log: bool, *, shares: bool = False, name: str = "") -> Layer:
    """Counts or, with `shares`, probabilities: densities if continuous, and per decade on a `log` axis."""
    if discrete:
        levels, counts = np.unique(values, return_counts=True)
        width = 0.6 * np.diff(levels).min(initial=np.ptp(levels) or 1)
        return Bars(levels, counts / (len(values) if shares else 1), width, name=name, opacity=0.6)
    scaled = np.log10(values) if log else values
    edges = np.unique(np.linspace(scaled.min(), scaled.max(), int(np.clip(np.sqrt(len(values)), 8, 50)) + 1))
    heights = np.histogram(scaled, edges, density=shares)[0]  # type: ignore[call-overload]
    return Histogram(10**edges if log else edges, heights, name=name, opacity=0.6)


def histogram(column: Column) -> Chart:
    axis = axis_of(column)
    return Chart("The output", axis, Axis("Runs"), [tally(column.values, column.kind != "continuous", axis.log)])


def scatter(across: Column, up: Column, title: str = "") -> Chart:
    rows = some_rows(len(up.values))
    points = Points(spread(across, rows), spread(up, rows), size=4, opacity=0.7 if len(rows) < 400 else 0.35)
    return Chart(title, axis_of(across), axis_of(up), [points], only_some(len(rows), len(up.values), "runs").strip())


def scatters(sample: Sample, inputs: Sequence[int], columns: int = 3) -> Panels:
    charts = [scatter(sample.inputs[j], sample.output) for j in inputs]
    moved = any(column.kind != "continuous" for column in (sample.output, *(sample.inputs[j] for j in inputs)))
    caption = f"{'Runs at the same level are drawn slightly apart.' * moved} {charts[0].caption}".strip()
    return Panels(f"{sample.output.name} against each input", charts, min(columns, len(charts)), caption)


def by_information(estimates: Sequence[Estimate]) -> list[int]:
    return sorted(range(len(estimates)), key=lambda j: sort_key(estimates[j]))


def first_ranking(sample: Sample, estimates: Sequence[Estimate], most: int = 10) -> Chart:
    order = by_information(estimates)[:most]
    return interval_chart(
        "A first ranking",
        "Mutual information (nats)",
        [sample.names[j] for j in order],
        [Bar(row, estimates[j]) for row, j in enumerate(order)],
        "Rough, and straight from the runs. Analyse for verdicts." + only_some(len(order), len(estimates)),
    )
