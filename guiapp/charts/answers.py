"""What the output is, how well it is predicted, how the inputs share its variance, and what scenarios change."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.answers import ChanceCurve, Decision, Distribution, ScenarioResult
from engine.estimates import InputResult
from engine.output import OutputResult
from engine.questions.band import wants_log_axis
from engine.wording import with_unit
from guiapp.charts.chart import Axis, Band, Bars, Chart, Histogram, Intervals, Layer, Line, Panels, Points, Rule
from guiapp.charts.colours import Colour
from guiapp.charts.intervals import Bar, interval_chart
from guiapp.charts.ranking import only_some
from guiapp.findings.order import meanings, sort_key, stand_ins

_SHARES = {"first_order": "Alone", "sobol_total": "In all", "shapley": "Fair share (Shapley)"}


def banded(profile: ChanceCurve, name: str, colour: Colour = "main", discrete: bool = False) -> list[Layer]:
    x, low, median, high = (np.array(each) for _, each in profile)
    if discrete:
        return [Intervals(x, low, high, colour=colour), Points(x, median, "diamond", 7, colour=colour, name=name)]
    return [Band(x, low, high, colour=colour), Line(x, median, colour=colour, name=name)]


def distribution_panels(output: OutputResult) -> Panels:
    """Chart an output's density and cumulative curve, with their bands, over the runs' own.

    Parameters
    ----------
    output
        One of a result's `outputs`, which must have a `distribution`.

    Returns
    -------
    Panels
        A description that `save_figure` can draw.
    """
    found = output.distribution
    assert found
    x, observed, name = np.array(found.cumulative.x), np.array(found.observed), "Estimate"
    axis = Axis(with_unit(output.name, output.unit), found.logarithmic, found.labels)
    runs = {"colour": "muted", "name": "Runs", "opacity": 0.5}
    if found.discrete:
        own: Layer = Bars(x, np.diff(observed, prepend=0), 0.6 * np.diff(x).min(), **runs)  # type: ignore[arg-type]
    else:
        ends = np.unique(np.linspace(0, len(x) - 1, round(1.5 * output.runs_used**0.5) + 1).round().astype(int))
        widths = np.add.reduceat(_widths(found), ends[:-1])
        own = Histogram(x[ends], np.diff(observed[ends]) / widths, **runs)  # type: ignore[arg-type]
    label = "Chance" if found.discrete else "Density per decade" if found.logarithmic else "Density"
    steps = Points(x, observed, size=3, colour="muted", name="Runs")
    charts = (
        Chart("", axis, Axis(label), [own, *banded(_density(found), name, discrete=found.discrete)]),
        Chart(
            "", axis, Axis("Chance of at most this"), [steps, *banded(found.cumulative, name, discrete=found.discrete)]
        ),
    )
    caption = "Bands and whiskers are 95% intervals." + meanings(output)
    return Panels(f"The distribution of {output.name}", charts, 2, caption)


def density_chart(output: OutputResult, limits: Sequence[float] = ()) -> Chart:
    """Chart an output's density alone, with a line at each limit."""
    panels = distribution_panels(output)
    rules = [Rule("x", at, "solid", colour="warning", name="Limit") for at in limits]
    return replace(
        panels.charts[0], title=panels.title, layers=[*panels.charts[0].layers, *rules], caption=panels.caption
    )


def _widths(found: Distribution) -> np.ndarray:
    return np.diff(np.log10(found.shares.x) if found.logarithmic else found.shares.x)


def _density(found: Distribution) -> ChanceCurve:
    if found.discrete:
        return found.shares
    x, *curves = (np.array(each) for _, each in found.shares)
    middles = np.sqrt(x[1:]) * np.sqrt(x[:-1]) if found.logarithmic else x[1:] / 2 + x[:-1] / 2
    low, median, high = ((each[1:] / _widths(found)).tolist() for each in curves)
    return ChanceCurve(x=middles.tolist(), low=low, median=median, high=high)


def predicted_chart(output: OutputResult) -> Chart:
    name, checks = with_unit(output.name, output.unit), output.checks
    assert checks
    both = np.array([checks.predicted, checks.observed])
    ends, log = [both.min(), both.max()], wants_log_axis(both.ravel())
    layers = (
        Line(ends, ends, "dashed", colour="muted", name="Exact"),
        Points(both[0], both[1], size=4, opacity=0.6, name="Runs"),
    )
    return Chart(
        "Predicted against observed" + ("" if checks.q2 is None else f", Q² = {checks.q2:.3f}"),
        Axis(f"Predicted mean of {name}", log),
        Axis(f"Observed {name}", log),
        layers,
        "Each run is predicted without itself. The simulator's own noise also scatters the runs about the line."
        + only_some(len(checks.observed), checks.held_out, "held-out runs"),
    )


def shares_chart(title: str, inputs: Sequence[InputResult], most: int, fixable: Sequence[str] = ()) -> Chart:
    """Chart the shares of the variance that the inputs have, of an output or of an event."""
    keys = [key for key in _SHARES if key in inputs[0].measures]
    shown, step = sorted(inputs, key=lambda each: sort_key(each.measures[keys[-1]]))[:most], 0.8 / len(keys)
    bars = [
        Bar(
            row + step * (n + 0.5) - 0.4,
            each.measures[key],
            n,
            _SHARES[key],
            "can be fixed" * (each.name in fixable and n == 1),
        )
        for row, each in enumerate(shown)
        for n, key in enumerate(keys)
    ]
    caption = "Alone is the first-order effect." + " In all adds the input's interactions (Sobol's total)." * (
        len(keys) > 1
    )
    names, caption = [each.name for each in shown], caption + stand_ins(inputs) + only_some(len(shown), len(inputs))
    return interval_chart(title, "Share of the variance", names, bars, caption, key=keys[0], width=0.9 * step)


def output_shares_chart(output: OutputResult, most: int) -> Chart:
    fixable = output.fixable.inputs if output.fixable else ()
    return shares_chart(f"Shares of the variance of {output.name}", output.inputs, most, fixable)


def pairs_chart(output: OutputResult) -> Chart | None:
    pairs = [(item.name, item.sobol) for item in output.sets if item.kind == "interaction" and item.sobol]
    pairs.sort(key=lambda pair: sort_key(pair[1]))
    bars, names = [Bar(row, share) for row, (_, share) in enumerate(pairs)], [name for name, _ in pairs]
    caption = "What each pair explains beyond its two inputs alone (the second-order Sobol index)."
    return interval_chart("Pairs", "Share of the variance", names, bars, caption, key="first_order") if pairs else None


def scenario_chart(scenario: ScenarioResult, output: OutputResult) -> Chart:
    assert output.distribution
    cases = (output.distribution, "At present", "muted"), (scenario.distribution, scenario.name, "main")
    layers = [each for own, name, colour in cases for each in banded(own.cumulative, name, colour, own.discrete)]  # type: ignore[arg-type]
    log = output.distribution.logarithmic and scenario.distribution.cumulative.x[0] > 0
    axis = Axis(with_unit(output.name, output.unit), log)
    caption = "Bands are 95% intervals. The two err together, so their difference is better known than either."
    return Chart(f"What if: {scenario.name}", axis, Axis("Chance of at most this"), layers, caption)


def scenario_ranking_chart(scenario: ScenarioResult, output: OutputResult, most: int) -> Chart:
    pairs = sorted(zip(output.inputs, scenario.inputs, strict=True), key=lambda pair: sort_key(pair[1].measures["mi"]))
    bars = [
        bar
        for row, (before, after) in enumerate(pairs[:most])
        for bar in (
            Bar(row - 0.2, before.measures["mi"], "muted", "At present"),
            Bar(row + 0.2, after.measures["mi"], "main", scenario.name),
        )
    ]
    names, caption = [each.name for each, _ in pairs[:most]], "Whiskers are 95% intervals."
    title, label = f"The ranking with {scenario.name}", "Mutual information (nats)"
    return interval_chart(title, label, names, bars, caption + only_some(len(names), len(pairs)), width=0.36)


def decision_chart(decision: Decision, most: int) -> Chart:
    ranked = sorted((*decision.inputs, *decision.sets), key=lambda each: sort_key(each.evppi))[:most]
    bars = [Bar(0, decision.evpi, "second")]
    bars += [
        Bar(row, each.evppi, remark=f"costs {each.cost:g}" if each.cost else "") for row, each in enumerate(ranked, 1)
    ]
    caption = f"What learning each before choosing would gain, on average, over taking {decision.best} now."
    names = ["Everything", *(each.name for each in ranked)]
    return interval_chart("What is worth learning", "Expected gain in net benefit", names, bars, caption, key="gini")
