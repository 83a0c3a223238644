"""The measures of one input that depend on its ranks alone, and their noise floors."""

from collections.abc import Hashable, Sequence

import numpy as np

from engine.arrays import Array
from engine.measures.catalogue import Measure
from engine.measures.direct.coordinates import coordinates, of_output
from engine.measures.direct.delta import delta
from engine.measures.direct.halves import corrected, debiased
from engine.measures.direct.information import Terms, hellinger, information, most_information
from engine.measures.direct.interval import UNDEFINED
from engine.measures.direct.panel import FEWEST_UNITS, Panel
from engine.measures.direct.tables import Tables
from engine.measures.separation import ClassTable
from engine.result import Curve, Estimate

MOST_NEIGHBOUR_RUNS = 50_000
_NEEDS_NO_ORDER = ("mi", "delta", "hellinger")
_NORMS = ("delta", "ks", "kuiper", "value_of_information")
_IN_OUTPUT_UNITS = ("gini", "value_of_information")


class Marginal:
    """What the inputs share, for one output. An input `x` has the shape that its panel gives."""

    def __init__(self, panel: Panel, measures: Sequence[Measure], rng: np.random.Generator) -> None:
        self.nearby = panel.at_most(MOST_NEIGHBOUR_RUNS)
        self._ordered = not panel.classes_out
        self._distances = {measure.key: measure.distance for measure in measures if measure.distance}
        self._y = of_output(self.nearby, rng)
        self._most = most_information(panel.y)
        self._fine = Tables.fine(panel)
        self._coarse = Tables(panel, min(32, panel.units ** (1 / 3)))

    def estimates(self, x: Array, category: bool, rng: np.random.Generator) -> tuple[Terms, dict[str, Estimate]]:
        """The terms of the MI, and every measure."""
        mi = information(coordinates(x[: len(self.nearby.runs), : self.nearby.units], rng, category), self._y)
        table = self._fine.of(self._fine.classes(x, category))
        most = min(self._most, most_information(x))
        found = {
            "mi": mi.estimate(most),
            "hellinger": hellinger(mi),
            "delta": delta(table, not category, self._ordered),
        }
        return mi, {key: found.get(key) or self._from_table(key, table) for key in self._distances}

    def _from_table(self, key: str, table: ClassTable) -> Estimate:
        if not self._ordered:
            return UNDEFINED
        values = table.average(self._distances[key](table))
        return corrected(values, _power(key), most=np.inf if key in _IN_OUTPUT_UNITS else 1)

    def curve(self, x: Array, category: bool) -> Curve:
        """On fewer classes and cells than the measures use, since each point rests on one class."""
        member = self._coarse.classes(x, category)
        table = self._coarse.of(member)
        present = (table.weights > 0)[1:].mean(axis=0)  # a rare class is missing from some halves
        distances = {}
        for key, distance in self._distances.items():
            if self._ordered or key in _NEEDS_NO_ORDER:
                values = distance(table).astype(float)
                if key != "value_of_information":  # the one curve that can be negative
                    raised = np.maximum(values, 0) ** _power(key)
                    raised[1:] *= (table.weights[1:] > 0) / present
                    values = np.maximum(debiased(raised), 0)[None] ** (1 / _power(key))
                distances[key] = tuple(values[0].tolist())
        centres = np.bincount(member.ravel(), x.ravel()) / np.bincount(member.ravel())
        return Curve(centres=tuple(centres.tolist()), distances=distances)

    def tie_pattern(self, x: Array, category: bool) -> Hashable:
        """Permuted, inputs with alike classes are the same input, so they share their noise floors."""
        sizes = np.bincount(self._fine.classes(x, category).ravel())
        shape = len(sizes), x.size / (x.size - sizes.max() + 1), *self.nearby.runs.shape
        return category, *np.round(4 * np.log(shape)).tolist()


def marginals_of(panels: list[Panel], measures: Sequence[Measure], rng: np.random.Generator) -> dict[int, Marginal]:
    """For each input whose panel has units enough. Inputs that share a panel share its tables."""
    made = {panel: Marginal(panel, measures, rng) for panel in dict.fromkeys(panels) if panel.units >= FEWEST_UNITS}
    return {index: made[panel] for index, panel in enumerate(panels) if panel in made}


def _power(key: str) -> int:
    return 2 if key in _NORMS else 1
