"""Which inputs matter for one output, and how surely. `most` limits a chart to the leading inputs."""

import numpy as np

from engine.measures.catalogue import MEASURES
from engine.output import OutputResult
from engine.wording import listed
from guiapp.charts.chart import Axis, Chart, HeatMap
from guiapp.charts.intervals import Bar, interval_chart
from guiapp.findings.numbers import measure_label, point
from guiapp.findings.order import leading, meanings, measure_keys, size, sort_key
from guiapp.findings.sentences import subject

_MOST_RANKS = 10
_TRIFLE = np.finfo(float).tiny


def ranking_chart(
    output: OutputResult, key: str = "mi", threshold: float | None = None, most: int | None = None
) -> Chart:
    """Chart one output's inputs in ranked order, with bars, intervals and verdicts.

    Parameters
    ----------
    output
        One of a result's `outputs`.
    key
        The key in `MEASURES` of the measure to rank by, which the result must hold.
    threshold
        The request's threshold, which is drawn where the measure is in nats.
    most
        Show only this many leading inputs.

    Returns
    -------
    Chart
        A description that `save_figure` can draw.
    """
    inputs, threshold = leading(output, most, key), threshold and threshold * output.threshold_scale
    bars = []
    for row, each in enumerate(inputs):
        how = " in combination" if each.reason == "interaction" else ""
        bars.append(Bar(row, each.measures[key], each.verdict, remark=each.verdict + how))
    kind = "confidence" if output.is_direct else "credible"
    caption = f"{MEASURES[key].meaning} Whiskers are 95% {kind} intervals."
    if any(bar.found.noise_floor is not None for bar in bars):
        caption += " An input with no effect stays under its noise floor 19 times in 20."
    caption += " The verdicts rest on mutual information and the overall effect."
    return interval_chart(
        f"What shapes {subject(output)}",
        measure_label(key),
        [each.name for each in inputs],
        bars,
        caption + only_some(len(inputs), len(output.inputs)) + meanings(output, *inputs),
        key=key,
        scale=output.threshold_scale,
        threshold=threshold if MEASURES[key].unit == "nats" else None,
    )


def rank_probability_chart(output: OutputResult, most: int | None = None) -> Chart:
    inputs, count = leading(output, most), len(output.inputs)
    chances = np.array([each.rank_probabilities for each in inputs])
    ranks = [str(rank + 1) for rank in range(count)]
    if count > _MOST_RANKS + 1:
        chances = np.column_stack([chances[:, :_MOST_RANKS], chances[:, _MOST_RANKS:].sum(axis=1)])
        ranks[_MOST_RANKS:] = ["lower"]
    texts = [[f"{chance:.0%}" if chance > 0.005 else "" for chance in row] for row in chances]
    return Chart(
        "How sure the ranking is",
        Axis("Rank by mutual information", categories=tuple(ranks)),
        Axis(categories=tuple(each.name for each in inputs)),
        [HeatMap(chances, (0, 1), texts=texts)],
        "Each input's chance of holding each rank. Inputs that share ranks cannot be told apart."
        + only_some(len(inputs), count),
    )


def measures_chart(output: OutputResult, most: int | None = None) -> Chart:
    """Every measure side by side."""
    inputs, keys = leading(output, most), measure_keys(output)
    values = np.array([[size(each.measures[key]) for key in keys] for each in inputs])
    values = np.minimum(values, np.finfo(float).max)  # beside an unbounded value, any other is as nothing
    shares = np.maximum(values, 0) / np.nanmax(values, axis=0, initial=_TRIFLE)
    texts = [[cell_text(point(each.measures[key], key)) for key in keys] for each in inputs]
    return Chart(
        "All measures side by side",
        Axis(categories=tuple(MEASURES[key].name for key in keys)),
        Axis(categories=tuple(each.name for each in inputs)),
        [HeatMap(shares, (0, 1), texts=texts)],
        "Each column is shaded against its own largest value. Where columns disagree, an input acts on a feature of "
        "the output that only some measures see." + only_some(len(inputs), len(output.inputs)),
    )


def sets_chart(output: OutputResult, interactions: bool) -> Chart | None:
    """The interactions, or else the groups and conditionals; None if there are none."""
    sets = [item for item in output.sets if (item.kind == "interaction") == interactions]
    if not sets:
        return None
    sets.sort(key=lambda item: sort_key(item.mi))
    names = [f"{item.name} ({listed(item.inputs)})" if item.kind == "group" else item.name for item in sets]
    bars = [Bar(row, item.mi) for row, item in enumerate(sets)]
    if interactions:
        caption = "What a pair tells beyond the sum of its two inputs. Below zero, the two tell partly the same."
        return interval_chart("Interactions", "Interaction information (nats)", names, bars, caption)
    caption = "What several inputs tell about the output together, or once others are known."
    return interval_chart("Sets of inputs", measure_label("mi"), names, bars, caption)


def cell_text(text: str) -> str:
    """Shorten a value's text to fit a heat map's cell."""
    return {"unbounded": "∞", "undefined": "–"}.get(text, text)


def only_some(shown: int, count: int, noun: str = "inputs") -> str:
    """The end of a caption."""
    return f" Shown: {shown:,} of the {count:,} {noun}." if shown < count else ""
