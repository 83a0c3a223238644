"""Which of the chains' quantities are on view, as a figure and as a table."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.exploring.diagnosis import converging
from engine.fitting.convergence import MOST_RHAT
from engine.fitting.fit import History
from engine.fitting.rounds import DRAWS
from engine.measures.catalogue import MEASURES
from guiapp.charts.chart import Axis, Line, Panels
from guiapp.charts.posterior import trace_chart
from guiapp.findings.numbers import Fixed, measure_label
from guiapp.findings.table import Cell, Table

OVERVIEW, PARAMETERS = "overview", "parameters"
PANELS = 6
_CAPTION = (
    "Chains that have converged overlap and show no drift. Each round doubles the sweeps in a step. "
    "Measures are traced before their final correction, so they may differ slightly from the result."
)


@dataclass(frozen=True, eq=False)
class Watch:
    output: str
    inputs: tuple[str, ...]
    history: History
    subject: str  # OVERVIEW, PARAMETERS or a measure's key
    first_rank: int = 0
    kept: int = 2 * DRAWS  # the steps that the result rests on

    @cached_property
    def _parameters(self) -> dict[str, list[Array]]:
        return self.history.parameters() if self.subject in (OVERVIEW, PARAMETERS) or not self._measures else {}

    @cached_property
    def _measures(self) -> dict[str, list[Array]]:
        """The leading inputs' traces, in the file's order so that panels do not swap places as the chains move."""
        if self.subject == PARAMETERS or not (found := self.history.measures()):
            return {}
        found = {key: [chain.reshape(-1, len(self.inputs)) for chain in chains] for key, chains in found.items()}
        ranks = np.argsort(-np.concatenate(found["mi"]).mean(axis=0), kind="stable")
        key = self.subject if self.subject in found else "mi"
        shown = ranks[: PANELS - 2] if self.subject == OVERVIEW else ranks[self.first_rank :][:PANELS]
        short = "MI" if key == "mi" else MEASURES[key].name
        return {f"{short} of {self.inputs[j]}": [chain[:, j] for chain in found[key]] for j in sorted(shown)}

    def _shown_parameters(self) -> dict[str, list[Array]]:
        return dict(list(self._parameters.items())[: PANELS - len(self._measures)])

    def figure(self) -> Panels | str:
        warm_up, parameters = self.history.warm_up, self._shown_parameters()
        charts = [trace_chart(name, chains, 0, warm_up) for name, chains in parameters.items()]
        charts += [trace_chart(name, chains, warm_up) for name, chains in self._measures.items()]
        if not charts:
            return "The chains are finding their starting points…"
        reached = max(len(layer.x) and layer.x[-1] for layer in charts[-1].layers if isinstance(layer, Line))
        end = warm_up + DRAWS * max(1, math.ceil((reached - warm_up) / DRAWS))  # of this round, so the axis stays still
        axis = Axis("Step", limits=(0 if parameters else warm_up, end))
        subject = measure_label(self.subject) if self.subject in MEASURES and self._measures else "Chains"
        return Panels(f"{subject} for {self.output}", [replace(chart, x=axis) for chart in charts], 2, _CAPTION)

    def table(self) -> Table:
        found = converging(self._shown_parameters(), self.history.warm_up, self.kept)
        found |= converging(self._measures, 0, self.kept)
        return Table(
            "Convergence", ("Quantity", "R-hat", "ESS", ""), [_row(name, *each) for name, each in found.items()]
        )


def _row(name: str, rhat: float, ess: float) -> tuple[Cell, ...]:
    if not math.isfinite(rhat + ess):
        return name, None, None, ""
    return name, Fixed(rhat), round(ess), "✓" if rhat <= MOST_RHAT else "high"
