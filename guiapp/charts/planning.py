"""What more runs would gain, and where the next batch lies."""

import numpy as np

from engine.planning.forecast import Forecast
from engine.runs.kinds import recoded
from engine.runs.table import Table
from guiapp.charts.chart import Axis, Chart, Line, Panels, Points, Rule
from guiapp.charts.columns import axis_of, some_rows, spread

_MOST_INPUTS = 6


def widest(forecast: Forecast) -> list[int]:
    """The few inputs with the widest intervals, widest first."""
    return [j for j in np.argsort(-forecast.widths).tolist() if forecast.widths[j] > 0][:_MOST_INPUTS]


def narrowing(forecast: Forecast, batch: int) -> Chart:
    more = np.linspace(0, max(3 * forecast.runs, 1.5 * batch), 60).round().astype(int)
    widths = np.array([forecast.widths_after(count) for count in more])
    lines = [Line(more, widths[:, j], colour=n, name=forecast.inputs[j]) for n, j in enumerate(widest(forecast))]
    return Chart(
        "How the intervals would narrow",
        Axis("Further runs"),
        Axis("Width of the 95% interval of MI (nats)", limits=(0, 1.05 * np.nanmax([1e-6, *forecast.widths]))),
        [*lines, Rule("x", batch, colour="muted", name="This batch")],
        f"A rough forecast, which assumes that every run succeeds. {forecast.advice}".strip(),
    )


def placement(table: Table, batch: Table, inputs: list[str]) -> Panels:
    """The batch among the earlier runs, for the first input against each of the next few."""
    rows, charts = some_rows(table.runs), []
    first, *others = inputs
    for name in others[:4] or [first]:
        layers = []
        for runs, shown, style in (
            (table, rows, {"name": "Earlier runs", "colour": "muted", "opacity": 0.4, "size": 4}),
            (batch, some_rows(batch.runs), {"name": "Proposed", "colour": "warning", "symbol": "diamond", "size": 6}),
        ):
            x, y = (spread(recoded(runs[each], table[each].levels), shown) for each in (first, name))
            layers.append(Points(x, y if others else np.arange(len(x)) / len(x), **style))  # type: ignore[arg-type]
        charts.append(Chart("", axis_of(table[first]), axis_of(table[name]) if others else Axis("Order"), layers))
    return Panels("Where the batch lies", charts, min(2, len(charts)))
