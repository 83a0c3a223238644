"""The figure for a topic of the priors. These run in a worker."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Array, Arrays
from engine.errors import InputError
from engine.exploring import adaptive_previews, thesis_previews
from engine.models.adaptive.priors import AdaptivePriors
from engine.models.thesis.previews import preview
from engine.models.thesis.priors import ThesisPriors
from engine.runs.sample import Sample
from guiapp.charts import priors as charts
from guiapp.charts.chart import Chart, Figure, Panels, Span
from guiapp.pages.model.topics import Topic

_OTHER_DIMENSIONS = 1, 5, 20


def adaptive_figure(topic: Topic, priors: AdaptivePriors, sample: Sample, draws: list[Arrays]) -> Figure:
    """`draws` are those of the last fit to this sample, if there is one."""
    if topic.key == "warp":
        caption = "One member of each family of scales that the runs can choose among."
        curves = adaptive_previews.scales(priors, sample.y)
        return charts.curves_chart(topic.title, curves, sample.output.name, caption if priors.warp else "")
    own, default = (adaptive_previews.preview(p, topic.key, len(sample.inputs)) for p in (priors, AdaptivePriors()))
    return charts.prior_chart(
        topic.title, own, default, _pooled([adaptive_previews.drawn(topic.key, d) for d in draws])
    )


def thesis_figure(topic: Topic, priors: ThesisPriors, sample: Sample, draws: list[Arrays]) -> Figure:
    dimension = thesis_previews.dimension(sample)
    try:
        with np.errstate(all="ignore"):
            own, default = (preview(each, topic.key, dimension) for each in (priors, ThesisPriors()))
    except OverflowError:
        raise InputError(charts.TOO_EXTREME) from None
    if not own:
        return charts.ranges_chart(thesis_previews.modelled_ranges(priors, sample))
    chart = charts.prior_chart(topic.title, own, default, _pooled([thesis_previews.drawn(topic.key, d) for d in draws]))
    match topic.key:
        case "cluster_concentration":
            draw = charts.dirichlet_chart(thesis_previews.dirichlet_draw(priors.cluster_concentration))
            caption = "With a low α a few lines take nearly all of a group's runs; with a high one, they fill out G₀."
            return Panels(topic.title, [replace(chart, title="Lines in a group"), draw], 1, caption)
        case "stick_concentration":
            mine, usual = (thesis_previews.stick_shares(each.stick_concentration) for each in (priors, ThesisPriors()))
            panels = [replace(chart, title="One stick"), charts.prior_chart("Where knots are all near", mine, usual)]
            return Panels(topic.title, panels, 1, "Knots that lie far from a run pass it on more often still.")
        case "log_psi_mean":
            curve = _correlations(priors, sample)
            return Panels(topic.title, [replace(chart, title="Prior of ψ", x=curve.x), curve], 1, chart.caption)
        case "knots" if own.x_label == "Knot" and (
            ends := list(thesis_previews.modelled_ranges(priors, sample).values())[1:]
        ):
            inputs = Span("x", np.min(ends), np.max(ends), colour="muted", name="Range of the inputs", opacity=0.18)
            return replace(chart, layers=[inputs, *chart.layers])
    return chart


def _correlations(priors: ThesisPriors, sample: Sample) -> Chart:
    usual = ThesisPriors(stick_concentration=priors.stick_concentration)
    others = {count: thesis_previews.correlations(usual, count) for count in _OTHER_DIMENSIONS}
    ranges = thesis_previews.psi_range(priors, sample), thesis_previews.correlation_range(priors, sample)
    return charts.correlation_chart(thesis_previews.correlations(priors, sample), others, *ranges)


def _pooled(values: list[Any]) -> Array | None:
    return np.ravel(values) if values and values[0] is not None else None
