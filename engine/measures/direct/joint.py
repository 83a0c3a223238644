"""What several inputs tell about the output together, and what each adds to the others: its total effect.

Both rest on one fact: subtracting a function of what is known from the output changes no information. Taking away the
trend leaves the neighbours far less to resolve.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.estimates import Estimate, SetResult
from engine.measures.direct.first_order import fixes_output
from engine.measures.direct.information import Coordinates, Terms, coordinates, information, joined, of_input, of_output
from engine.measures.direct.intervals import UNDEFINED, open_without_noise, unbounded
from engine.measures.direct.panel import FEWEST_UNITS, Panel, in_layers
from engine.measures.direct.trend import Trend, basis_for, fit
from engine.measures.structure import Residuals, Structure, find_structure
from engine.measures.threshold import RESOLUTION
from engine.scaling import normal_scores, standardised

_MOST_CLASSES = 6  # that a trend follows
_REDUNDANT = 1e-6  # share of an input's variance that the others leave open
_THIN_BULK = 0.1  # standard deviations that the central 80% of an input span
_MOST_TIED = 0.02  # share of the runs at one value, for an output that counts as continuous
MOST_SET_RUNS = 10_000


class Total(NamedTuple):
    terms: Terms
    partners: list[int]  # the inputs that it interacts with
    dependent: bool  # on other inputs
    redundant: bool = False  # fixed by them, so that its total effect is zero whatever it does


def for_totals(panel: Panel) -> Panel:
    """Subsample the panel for total effects: the more inputs there are, the fewer runs each can afford."""
    return panel.at_most(int(np.clip(200_000 // len(panel.sample.inputs), 2000, 10_000)))


def coarsely_read(panel: Panel, rng: np.random.Generator) -> Panel:
    """The output as the overall effect reads it. A few values are far enough apart as they are."""
    output = panel.sample.output
    if output.kind != "continuous":
        return panel
    read = replace(output, values=normal_scores(output.values) + RESOLUTION * rng.standard_normal(len(output.values)))
    return Panel(panel.sample.with_output(read), panel.runs)


class JointEffects:
    """The output as it depends on the inputs with these ascending indices."""

    def __init__(self, panel: Panel, indices: list[int]) -> None:
        self.panel, self._indices = panel, indices
        y = panel.y
        counts = np.unique(y, return_counts=True)[1]
        self.continuous = not panel.classes_out and counts.max() <= max(len(y), _MOST_TIED * y.size)
        if panel.classes_out:
            scales = [_common_classes(y)]
        else:
            scales = [standardised(values).reshape(*y.shape, 1) for values in (y.ravel(), normal_scores(y.ravel()))]
        basis = basis_for(panel, indices, scales[-1].mean(axis=0))
        trends = [fit(basis, scale.mean(axis=0)) for scale in scales]
        best = int(np.argmin([trend.unexplained for trend in trends]))  # information is the same on either scale
        self.trend, self._scales, self._scaled = trends[best], scales[best], scales[best][..., 0]
        freedom = 1 - len(trends[0].terms) / panel.units
        self.misfit = (scales[0] - trends[0].fitted) / np.sqrt(freedom)  # in standard deviations of the output

    @cached_property
    def _spread(self) -> Trend:
        """The trend of the scatter about the trend."""
        scatter = np.abs(self._scaled - self.trend.fitted[:, 0]).mean(axis=0)
        return fit(self.trend.basis, normal_scores(scatter.round(9))[:, None])

    def together(self, rng: np.random.Generator, places: Array | None = None) -> Terms:
        """I(y; inputs) = I(y; trend) + I(y; inputs | trend). `places` deals the points into independent units."""
        x, y = joined([of_input(self.panel, index, rng) for index in self._indices]), of_output(self.panel, rng)
        if len(self.trend.terms) == 1:
            return self._information(places, x, y)
        along = self._information(places, _summary(self.trend.fitted, rng), y)
        return along.plus(self._beyond(self.trend, x, rng, places))

    def total(self, index: int, rng: np.random.Generator) -> Total:
        """I(y; input | the others). The others are known by their trend, and by what they tell of this input."""
        values, category, places = self.panel.x(index)[0], self.panel.is_category(index), self._places(index, rng)
        target = _common_classes(values) if category else _without_far_tails(values)[:, None]
        worth = 0 if self.panel.sample.design.independent else 1 if places is None else 1 / len(places)
        foreseen = fit(self.trend.basis, target, barred=index, worth=worth)
        dependent = len(foreseen.terms) > 1
        in_spread = self.continuous and not self.trend.company(index) and len(self._spread.company(index)) > 1
        acts_on = self._spread if in_spread else self.trend
        partners = sorted(acts_on.company(index) - {index})
        if dependent and foreseen.unexplained < _REDUNDANT:
            return Total(Terms(np.zeros(self.panel.runs.shape), 0), partners, dependent, redundant=True)
        if dependent and self.panel.sample.inputs[index].kind == "continuous":
            values = (target - foreseen.fitted)[:, 0]
        x = [coordinates(values, rng, category), *([_summary(acts_on.part(index), rng)] if partners else [])]
        also_known = [foreseen, *([self._spread.without(index)] if in_spread else [])]
        return Total(self._beyond(self.trend.without(index), joined(x), rng, places, *also_known), partners, dependent)

    def total_floor(self, index: int, rng: np.random.Generator) -> float:
        """Estimate a total effect's noise floor from the spread of the terms under one permutation.

        A search in three dimensions is too dear to repeat.
        """
        x = coordinates(rng.permutation(self.panel.x(index)[0]), rng, self.panel.is_category(index))
        return 1.645 * self._beyond(self.trend.without(index), x, rng, self._places(index, rng)).error

    def structure(self, threshold: float) -> Structure:
        """What the trends of the mean and the spread leave unexplained, if it could hide an effect of this size."""
        panel, scaled = self.panel, self._scales
        residuals = [scaled - self.trend.fitted]
        if self.continuous:
            scatter = normal_scores(abs(residuals[0]).ravel()).reshape(scaled.shape)
            residuals.append(scatter - self._spread.fitted * scatter.mean(axis=0).std())
        rows, once = np.unique(panel.runs, return_index=True)
        scores = np.concatenate(residuals, axis=2).reshape(panel.runs.size, -1)[once]
        found = Residuals(rows, standardised(scores).T, min(float(scores[:, 0].var() / scaled[..., 0].var()), 1.0))
        return find_structure(panel.sample.design, found, threshold)

    def _places(self, index: int, rng: np.random.Generator) -> Array | None:
        """The points dealt into this input's independent draws, unless each is one."""
        sample, rows = self.panel.sample, self.panel.runs[0]
        if sample.design.kind == "one_at_a_time":  # only its own sweep holds the others fixed
            others_moved = np.delete(sample.x[rows] != sample.design.points.base, index, axis=1).any(axis=1)
            return np.flatnonzero(~others_moved)[None]
        return in_layers(sample.design.shared[index][rows], rng) if index in sample.design.shared else None

    def _beyond(
        self, known: Trend, x: Coordinates, rng: np.random.Generator, places: Array | None, *also_known: Trend
    ) -> Terms:
        """I(y; x | known), where `known` is a trend of the output."""
        y = coordinates(self._scaled - known.fitted[:, 0], rng) if self.continuous else of_output(self.panel, rng)
        given = [_summary(trend.fitted, rng) for trend in (known, *also_known) if len(trend.terms) > 1]
        return self._information(places, x, y, *([joined(given)] if given else []))

    def _information(self, places: Array | None, *variables: Coordinates) -> Terms:
        layers = len(self.panel.runs)
        return information(*(each if places is None else each.regrouped(places, layers) for each in variables))


def _without_far_tails(values: Array) -> Array:
    """Standardise, by ranks if a few values hold all the variance: a trend through those would seem exact."""
    scaled = standardised(values)
    low, high = np.quantile(scaled, [0.1, 0.9])
    return normal_scores(values) if high - low < _THIN_BULK and len(np.unique(values)) > len(values) / 2 else scaled


def _common_classes(codes: Array) -> Array:
    """Indicators of the commonest classes, along a new last axis."""
    levels, counts = np.unique(codes, return_counts=True)
    return (codes[..., None] == levels[np.argsort(-counts)[:_MOST_CLASSES]]).astype(float)


def _summary(fitted: Array, rng: np.random.Generator) -> Coordinates:
    """At most two principal components, rounded so that equal inputs give tied values."""
    left, sizes, _ = np.linalg.svd(fitted - fitted.mean(axis=0), full_matrices=False)
    components = (left * np.sqrt(len(left))).T[:2][sizes[:2] >= 0.1 * sizes[0]]
    return joined([coordinates(component.round(9), rng) for component in components])


class Sets:
    def __init__(self, panel: Panel, seed: int) -> None:
        self.panel, self._seed = panel.at_most(MOST_SET_RUNS), seed
        design, rng = panel.sample.design, np.random.default_rng(seed)
        self._places = in_layers(design.blocks[self.panel.runs[0]], rng) if design.shared else None
        self._known: dict[tuple[int, ...], Terms] = {}

    def estimated(self, item: SetResult, noise: Estimate) -> SetResult:
        too_few = self._places is not None and self._places.shape[1] < FEWEST_UNITS
        if too_few or self.panel.sample.design.kind == "one_at_a_time":  # no two inputs ever move together
            return item
        own, given = ([self.panel.sample.names.index(name) for name in names] for names in (item.inputs, item.given))
        terms = self._information(own + given)
        for part in [own[:1], own[1:]] if item.kind == "interaction" else filter(None, [given]):
            terms = terms.plus(self._information(part), sign=-1)
        own_fix, given_fix = (any(fixes_output(self.panel, index) for index in part) for part in (own, given))
        if item.kind == "interaction":
            mi = UNDEFINED if own_fix else terms.signed_estimate()
        else:
            mi = unbounded(terms.estimate()) if own_fix and not given_fix else terms.estimate()
        return item.model_copy(update={"mi": open_without_noise(mi, noise)})

    def _information(self, indices: list[int]) -> Terms:
        """Estimate a set's MI: no less than any member's, though a search in more dimensions may see less."""
        parts = [tuple(sorted(set(indices))), *((index,) for index in indices)]
        for part in parts:
            if part not in self._known:
                rng = np.random.default_rng([self._seed, 0, len(part), *part])
                self._known[part] = JointEffects(self.panel, list(part)).together(rng, self._places)
        return max((self._known[part] for part in parts), key=lambda terms: terms.value)
