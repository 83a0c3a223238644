"""Where along an input's range it moves the output."""

from collections.abc import Sequence

import numpy as np

from engine.result import InputResult
from guiapp.charts.chart import Axis, Chart, Layer, Line, Points, Rule
from guiapp.findings.numbers import measure_label


def separation_chart(each: InputResult, key: str = "delta", levels: Sequence[str] = ()) -> Chart | None:
    """None if the input has no curve for this measure. `levels` names the values of a category."""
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
        Axis(each.name, log=not levels and spans_decades(x), categories=tuple(levels)),
        Axis(measure_label(key)),
        layers,
        "How far the output's distribution lies from its overall one when the input has this value.",
    )


def spans_decades(values: np.ndarray) -> bool:
    """Whether a log axis shows the values better: they are positive, and most crowd near the low end."""
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    return bool(low > 0 and high > 50 * low and middle < high / 8)
