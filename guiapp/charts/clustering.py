"""The runs, coloured by the cluster or the group that one posterior draw puts them in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.exploring.clustering import trend_line
from engine.models.sampler import Clustering
from engine.questions.band import wants_log_axis
from engine.runs.sample import Sample
from guiapp.charts.chart import SYMBOLS, Chart, Layer, Line, Panels, Points
from guiapp.charts.ranking import only_some
from guiapp.charts.response import column_axis, scattered, shown_rows

_MOST_COLOURED, _FEWEST_FOR_LINE = 7, 4
_CAPTIONS = {
    "Cluster": "The runs of a cluster share one regression. Each line is a cluster's slope along that input.",
    "Group": "The runs of a group are held by one knot, marked by a square.",
    "Component": "Each line is a mixture component's slope along that input, and each square the middle of its runs.",
}


def cluster_panels(sample: Sample, clustering: Clustering, kind: str, names: Sequence[str]) -> Panels:
    """Chart the runs by cluster, with a panel for each named input.

    `kind` is "Cluster", "Group", or "Component" for a model that does not tell the two apart.
    """
    labels = clustering.groups if kind == "Group" else clustering.clusters
    charts = [_panel(sample, clustering, labels, kind, sample.names.index(name)) for name in names]
    count = int(labels.max()) + 1
    title = f"{count} {kind.lower()}{'s' * (count > 1)} in one posterior draw"
    caption = f"{_CAPTIONS[kind]} Another draw divides the runs somewhat differently."
    return Panels(
        title,
        charts,
        min(len(charts), 2 if len(charts) == 4 else 3),
        caption + only_some(len(names), len(sample.names)),
    )


def _panel(sample: Sample, clustering: Clustering, labels: Array, kind: str, j: int) -> Chart:
    column, rows = sample.inputs[j], shown_rows(len(sample.y))
    rows = rows[labels[rows] >= 0]
    x, y, own = scattered(column, rows), sample.y[rows], labels[rows]
    knots = clustering.knots[:_MOST_COLOURED, j] if kind != "Cluster" else np.empty(0)
    logs = wants_log_axis(x) and bool(knots.min(initial=1) > 0), wants_log_axis(y)
    sloped = kind != "Group" and column.kind != "category"
    layers = [*_dots(x, y, own, kind), *(_slopes(x, y, own, logs) if sloped else ())]
    for k, knot in enumerate(knots):
        height = [np.median(sample.y[labels == k])]
        layers += [Points([knot], height, "square", 10, colour="ink"), Points([knot], height, "square", 7, colour=k)]
    across = column_axis(column, logs[0])
    return Chart(across.label, replace(across, label=""), column_axis(sample.output, logs[1]), layers)


def _dots(x: Array, y: Array, labels: Array, kind: str) -> Iterator[Layer]:
    size = 4.5 if len(x) <= 400 else 3.5
    for k in np.unique(np.minimum(labels, _MOST_COLOURED)).tolist():
        if k < _MOST_COLOURED:
            yield Points(
                x[labels == k], y[labels == k], SYMBOLS[k], size, colour=k, name=f"{kind} {k + 1}", opacity=0.7
            )
        else:
            yield Points(x[labels >= k], y[labels >= k], size=size, colour="muted", name="Smaller ones", opacity=0.7)


def _slopes(x: Array, y: Array, labels: Array, logs: tuple[bool, bool]) -> Iterator[Layer]:
    """Draw each cluster's trend line, straight on the axes as they are drawn."""
    for k in np.flatnonzero(np.bincount(labels)[:_MOST_COLOURED] >= _FEWEST_FOR_LINE):
        ends = trend_line(
            *(np.log(v[labels == k]) if log else v[labels == k] for v, log in zip((x, y), logs, strict=True))
        )
        across, up = (np.exp(v) if log else v for v, log in zip(ends, logs, strict=True))
        yield Line(across, up, colour="ink")
        yield Points(across, up, size=6, colour=int(k))
