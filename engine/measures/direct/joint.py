"""What several inputs tell about the output together, and what each adds to the others: its total effect.

Both rest on one fact: subtracting a function of what is known from the output changes no information. Taking away the
trend leaves the neighbours far less to resolve.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.measures.direct.coordinates import Coordinates, coordinates, joined, of_input, of_output
from engine.measures.direct.design import Design
from engine.measures.direct.information import Terms, information
from engine.measures.direct.trend import Trend, basis_for, fit
from engine.measures.scaling import normal_scores, standardised

_MOST_CLASSES = 6  # that a trend follows
_REDUNDANT = 1e-6  # share of an input's variance that the others leave open
_MOST_TIED = 0.02  # share of the runs at one value, for an output that counts as continuous


class Total(NamedTuple):
    terms: Terms
    partners: list[int]  # the inputs that it interacts with
    dependent: bool  # on other inputs
    redundant: bool = False  # fixed by them, so that its total effect is zero whatever it does


def for_totals(design: Design) -> Design:
    """The more inputs there are, the fewer runs each total effect can afford."""
    return design.at_most(int(np.clip(200_000 // len(design.sample.inputs), 2000, 10_000)))


class JointEffects:
    """The output as it depends on the inputs with these ascending indices."""

    def __init__(self, design: Design, indices: list[int]) -> None:
        self.design, self._indices = design, indices
        y = design.y
        counts = np.unique(y, return_counts=True)[1]
        self.continuous = not design.classes_out and counts.max() <= max(len(y), _MOST_TIED * y.size)
        if design.classes_out:
            scales = [_common_classes(y)]
        else:
            scales = [standardised(values).reshape(*y.shape, 1) for values in (y.ravel(), normal_scores(y.ravel()))]
        basis = basis_for(design, indices, scales[-1].mean(axis=0))
        trends = [fit(basis, scale.mean(axis=0)) for scale in scales]
        best = int(np.argmin([trend.unexplained for trend in trends]))  # information is the same on either scale
        self.trend, self._scaled = trends[best], scales[best][..., 0]
        freedom = 1 - len(trends[0].terms) / design.units
        self.misfit = (scales[0] - trends[0].fitted) / np.sqrt(freedom)  # in standard deviations of the output

    @cached_property
    def _spread(self) -> Trend:
        """The trend of the scatter about the trend."""
        scatter = np.abs(self._scaled - self.trend.fitted[:, 0]).mean(axis=0)
        return fit(self.trend.basis, normal_scores(scatter.round(9))[:, None])

    def together(self, rng: np.random.Generator) -> Terms:
        """I(y; inputs) = I(y; trend) + I(y; inputs | trend)."""
        x, y = joined([of_input(self.design, index, rng) for index in self._indices]), of_output(self.design, rng)
        if len(self.trend.terms) == 1:
            return information(x, y)
        return information(_summary(self.trend.fitted, rng), y).plus(self._beyond(self.trend, x, rng))

    def total(self, index: int, rng: np.random.Generator) -> Total:
        """I(y; input | the others). The others are known by their trend, and by what they tell of this input."""
        values, category = self.design.x(index), self.design.is_category(index)
        target = _common_classes(values) if category else standardised(values)[:, None]
        foreseen = fit(self.trend.basis, target, barred=index)
        dependent = len(foreseen.terms) > 1
        in_spread = self.continuous and not self.trend.company(index) and len(self._spread.company(index)) > 1
        acts_on = self._spread if in_spread else self.trend
        partners = sorted(acts_on.company(index) - {index})
        if dependent and foreseen.unexplained < _REDUNDANT:
            return Total(Terms(np.zeros(self.design.runs.shape), 0), partners, dependent, redundant=True)
        if dependent and self.design.sample.inputs[index].kind == "continuous":
            values = (target - foreseen.fitted)[:, 0]
        x = [coordinates(values, rng, category), *([_summary(acts_on.part(index), rng)] if partners else [])]
        also_known = [foreseen, *([self._spread.without(index)] if in_spread else [])]
        return Total(self._beyond(self.trend.without(index), joined(x), rng, *also_known), partners, dependent)

    def total_floor(self, index: int, rng: np.random.Generator) -> float:
        """From the spread of the terms under one permutation: a search in three dimensions is too dear to repeat."""
        x = coordinates(rng.permutation(self.design.x(index)), rng, self.design.is_category(index))
        return 1.645 * self._beyond(self.trend.without(index), x, rng).error

    def _beyond(self, known: Trend, x: Coordinates, rng: np.random.Generator, *also_known: Trend) -> Terms:
        """I(y; x | known), where `known` is a trend of the output."""
        y = coordinates(self._scaled - known.fitted[:, 0], rng) if self.continuous else of_output(self.design, rng)
        given = [_summary(trend.fitted, rng) for trend in (known, *also_known) if len(trend.terms) > 1]
        return information(x, y, joined(given)) if given else information(x, y)


def _common_classes(codes: Array) -> Array:
    """Indicators along a new last axis."""
    levels, counts = np.unique(codes, return_counts=True)
    return (codes[..., None] == levels[np.argsort(-counts)[:_MOST_CLASSES]]).astype(float)


def _summary(fitted: Array, rng: np.random.Generator) -> Coordinates:
    """At most two principal components, rounded so that equal inputs give tied values."""
    left, sizes, _ = np.linalg.svd(fitted - fitted.mean(axis=0), full_matrices=False)
    components = (left * np.sqrt(len(left))).T[:2][sizes[:2] >= 0.1 * sizes[0]]
    return joined([coordinates(component.round(9), rng) for component in components])
