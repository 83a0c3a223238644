"""Two estimates of the same thing, bar under bar."""

from collections.abc import Mapping

from engine.designs.classical import CAPTIONS, CLASSICAL
from engine.estimates import Estimate
from engine.output import OutputResult
from guiapp.charts.chart import Chart
from guiapp.charts.intervals import Bar, interval_chart
from guiapp.charts.ranking import only_some
from guiapp.findings.numbers import measure_label
from guiapp.findings.order import sort_key


def comparison_chart(outputs: Mapping[str, OutputResult], key: str = "mi", most: int | None = None) -> Chart:
    """Chart several analyses of one output, keyed by their legend's names. Any may lack an input, or the measure."""
    estimates = {
        label: {each.name: each.measures[key] for each in output.inputs if key in each.measures}
        for label, output in outputs.items()
    }
    caption = "Where the 95% intervals overlap, the analyses agree."
    return _side_by_side("Analyses compared", estimates, key, caption, most)


def direct_chart(output: OutputResult, most: int | None = None) -> Chart:
    """A model's MI against direct estimates. The output must have `checks`."""
    assert output.checks
    names = [each.name for each in output.inputs]
    estimates = {
        "Model": {each.name: each.measures["mi"] for each in output.inputs},
        "Direct, with no model": dict(zip(names, output.checks.direct_mi, strict=True)),
    }
    caption = (
        "Direct estimates assume less but are noisier, and describe the inputs as they were run. One that lies well "
        "above the model's suggests that the model missed part of an effect."
    )
    return _side_by_side("Model against direct estimates", estimates, "mi", caption, most)


def classical_chart(output: OutputResult, most: int | None = None) -> Chart:
    """The design's own estimates, beside ours where they measure the same. The output must have some."""
    assert output.design
    keys = [key for key in output.inputs[0].classical if key != "morris_mu"]
    estimates = {CLASSICAL[key].name: {each.name: each.classical[key] for each in output.inputs} for key in keys}
    title, caption = f"Classical estimates for the {output.design.name}", CAPTIONS[output.design.kind]
    if output.design.kind == "morris":
        return _side_by_side(title, estimates, "gini", caption, most, f"Change in {output.name}")
    ours = {"First-order effect": {each.name: each.measures["first_order"] for each in output.inputs}}
    return _side_by_side(title, ours | estimates, "first_order", caption, most, "Share of the variance")


def _side_by_side(
    title: str,
    estimates: Mapping[str, Mapping[str, Estimate]],
    key: str,
    caption: str,
    most: int | None,
    label: str = "",
) -> Chart:
    """Chart several sets of estimates bar under bar, in the order of the first."""
    in_order = (sorted(by_name.items(), key=lambda item: sort_key(item[1])) for by_name in estimates.values())
    names, width = list(dict.fromkeys(name for items in in_order for name, _ in items)), 0.8 / len(estimates)
    bars = [
        Bar(row - 0.4 + (place + 0.5) * width, by_name[name], place, series)
        for place, (series, by_name) in enumerate(estimates.items())
        for row, name in enumerate(names[:most])
        if name in by_name
    ]
    caption += only_some(len(names[:most]), len(names))
    return interval_chart(title, label or measure_label(key), names[:most], bars, caption, key=key, width=0.9 * width)
