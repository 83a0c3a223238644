"""Which of the chains' quantities are on view, as a figure and as a table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.fitting.convergence import MOST_RHAT, converging
from engine.fitting.fit import DRAWS, History
from engine.measures.catalogue import MEASURES
from engine.output import OutputResult
from guiapp.charts.chart import Axis, Panels
from guiapp.charts.posterior import trace_chart
from guiapp.findings.numbers import Fixed, measure_label
from guiapp.findings.order import ranked
from guiapp.findings.table import Cell, Table

OVERVIEW, PARAMETERS = "overview", "parameters"
PANELS, _MOST_ROWS = 6, 12
COLUMNS = "Quantity", "ESS", "R-hat", "Agree"
STARTING = "The chains are finding their starting points…"
_CAPTION = (
    "Each chain, step by step. Converged chains overlap and show no drift. Measures are traced before their last "
    "correction, so they may differ a little from the result."
)


@dataclass(frozen=True, eq=False)
class Watch:
    output: str
    inputs: tuple[str, ...]
    history: History
    subject: str  # OVERVIEW, PARAMETERS or a measure's key
    first_rank: int = 0
    kept: int = 2 * DRAWS  # the steps that the result rests on
    result: OutputResult | None = None  # once the chains have ended

    @cached_property
    def _measured(self) -> dict[str, list[Array]]:
        """Each measure's draws so far, by chain; empty during the warm-up."""
        found = self.history.measures()
        return {key: [chain.reshape(-1, len(self.inputs)) for chain in chains] for key, chains in found.items()}

    def _measures(self, first: int, count: int) -> dict[str, list[Array]]:
        """The traces of a measure for some inputs, chosen by rank.

        They keep the file's order, so that panels do not swap places as the chains move.
        """
        if not self._measured:
            return {}
        ranks = np.argsort(-np.concatenate(self._measured["mi"]).mean(axis=0), kind="stable")
        key = self.subject if self.subject in self._measured else "mi"
        return {
            _named(key, self.inputs[j]): [c[:, j] for c in self._measured[key]] for j in sorted(ranks[first:][:count])
        }

    def figure(self) -> Panels | str:
        counts, warm_up = {OVERVIEW: PANELS - 2, PARAMETERS: 0}, self.history.warm_up
        measures = self._measures(self.first_rank, counts.get(self.subject, PANELS))
        wanted = PANELS - len(measures) if self.subject in counts or not measures else 0
        parameters = list(self.history.parameters().items())[: None if self.subject == PARAMETERS else wanted]
        charts = [trace_chart(name, chains, 0, warm_up) for name, chains in parameters]
        charts += [trace_chart(name, chains, warm_up) for name, chains in measures.items()]
        if not charts:
            return STARTING
        sampled = max(map(len, self._measured["mi"])) if self._measured else 0
        end = warm_up + DRAWS * max(1, math.ceil(sampled / DRAWS))  # of this round, so that the axis stays still
        axis = Axis(limits=(0 if parameters else warm_up, end))
        subject = "Chains" if parameters else measure_label(self.subject if self.subject in MEASURES else "mi")
        return Panels(f"{subject} for {self.output}", [replace(chart, x=axis) for chart in charts], 2, _CAPTION)

    def table(self) -> Table:
        found = converging(self.history.parameters(), self.history.warm_up, self.kept)
        parameters = [_row(name, *each) for name, each in found.items()]
        if self.result:
            measures = list(self._final(self.result))
        else:
            found = converging(self._measures(self.first_rank, _MOST_ROWS), 0, self.kept)
            measures = [_row(name, *each) for name, each in found.items()]
        return Table(
            "Convergence", COLUMNS, parameters + measures if self.subject == PARAMETERS else measures + parameters
        )

    def _final(self, result: OutputResult) -> Iterator[tuple[Cell, ...]]:
        """Give the figures by which the result was judged: of one measure, or each input's worst."""
        for each in ranked(result)[self.first_rank :][:_MOST_ROWS]:
            is_one = self.subject in each.measures
            found = [each.measures[self.subject]] if is_one else each.measures.values()
            if figures := [(one.rhat, one.ess) for one in found if one.rhat and one.ess]:
                name, (rhats, sizes) = (
                    _named(self.subject, each.name) if is_one else each.name,
                    zip(*figures, strict=True),
                )
                yield _row(name, max(rhats), min(sizes), "nearly" if result.converged else "no")


def _named(key: str, name: str) -> str:
    return f"{'MI' if key == 'mi' else MEASURES[key].name} of {name}"


def _row(name: str, rhat: float, ess: float, otherwise: str = "no") -> tuple[Cell, ...]:
    if not math.isfinite(rhat + ess):
        return name, None, None, ""
    return name, round(ess), Fixed(rhat) if rhat < 10 else "over 10", "yes" if rhat <= MOST_RHAT else otherwise
