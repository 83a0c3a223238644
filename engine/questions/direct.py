"""The answers that the runs alone can give. Intervals come from a Bayesian bootstrap of the design's blocks."""

from dataclasses import replace

import numpy as np

from engine.answers import QUANTILES, ChanceCurve, Decision, Distribution, FailedRuns, LimitResult, Statistics
from engine.arrays import Array
from engine.designs.labels import group_count, labelled
from engine.diagnostics import note
from engine.errors import InputError
from engine.estimates import Estimate, InputResult
from engine.jobs import Job
from engine.measures.direct.analysis import analyse_direct
from engine.measures.request import Request
from engine.questions.choice import Choice
from engine.questions.counting import counted_chance, failed_runs
from engine.questions.events import Event
from engine.questions.statistics import OutputAxis, distribution_of
from engine.questions.summaries import by_median
from engine.runs.sample import Sample
from engine.runs.table import Column
from engine.study import Settings

_REPLICATES, _MOST_GROUPS, _FEWEST_EVENTS = 400, 200, 5
_TOO_FEW = note(
    "too_few_for_drivers", "Too few runs lie on one side of this limit to tell what drives it without a model."
)
_FROM_RUNS = note(
    "decided_directly",
    "Without a model, knowing everything means knowing each run's net benefits, noise included; groups are not valued.",
)


class _Bootstrap:
    """Blocks are dealt into at most a few hundred groups, each with a weight in every replicate."""

    def __init__(self, blocks: Array, seed: int) -> None:
        rng = np.random.default_rng([seed, 5])
        self.groups = rng.permutation(group_count(blocks))[blocks] % _MOST_GROUPS
        self._weights = rng.standard_exponential((_REPLICATES, group_count(self.groups)))

    def sums(self, values: Array | None = None, classes: Array | None = None, count: int = 1) -> Array:
        """Give each replicate's weighted sum of the values in each class, over its total weight."""
        cells, size = self.groups * count + (0 if classes is None else classes), self._weights.shape[1]
        totals = self._weights @ np.bincount(self.groups)
        return self._weights @ np.bincount(cells, values, size * count).reshape(size, count) / totals[:, None]


def described(sample: Sample, seed: int) -> tuple[Statistics, Distribution]:
    y, bootstrap, axis = sample.y, _Bootstrap(sample.design.blocks, seed), OutputAxis.of(sample.y)
    centre, unit = np.median(y), y.max() / 2 - y.min() / 2
    first, second = (bootstrap.sums(((y - centre) / unit) ** power)[:, 0] for power in (1, 2))
    mean, sd = centre + unit * np.mean((y - centre) / unit), unit * np.std((y - centre) / unit, ddof=1)
    spreads = unit * np.sqrt(np.maximum(second - first**2, 0))
    found = {"mean": _around(mean, centre + unit * first), "sd": _around(sd, spreads)}
    ordered, ranks = np.sort(y), np.argsort(np.argsort(y, kind="stable"))
    found |= {name: _quantile(ordered, ranks, sample.design.blocks, level) for name, level in QUANTILES.items()}
    shares = bootstrap.sums(None, np.searchsorted(axis.values, y), len(axis.values) + 1)
    return Statistics(**found), distribution_of(np.cumsum(shares, axis=1)[:, :-1], axis, sample)


def _around(value: float, replicates: Array) -> Estimate:
    return by_median(replicates).model_copy(update={"estimate": value, "median": None})


def _quantile(ordered: Array, ranks: Array, blocks: Array, level: float) -> Estimate:
    """Invert the interval of the share of the runs below it (Woodruff 1952). An end beyond the runs is left open."""
    count, share = len(ordered), counted_chance(ranks < level * len(ordered), blocks)
    value, low, high = np.quantile(ordered, [level, share.low or 0, share.high or 1], method="inverted_cdf")
    is_open = (1 - level) ** count > 0.025, level**count > 0.025
    return Estimate(estimate=value, low=None if is_open[0] else low, high=None if is_open[1] else high)


def limiting(sample: Sample, event: Event, settings: Settings) -> Job[LimitResult]:
    met, blocks, failed = event.holds(sample.y), sample.design.blocks, None
    if count := failed_runs(sample):
        every = np.append(blocks, group_count(blocks) + np.arange(count))
        ways = (counted_chance(np.append(met, np.full(count, way)), every) for way in (False, True))
        failed = FailedRuns(runs=count, as_safe=next(ways), as_events=next(ways))
    inputs: tuple[InputResult, ...] = ()
    if is_enough := min(met.sum(), (~met).sum()) >= _FEWEST_EVENTS:
        indicator = sample.with_output(Column(event.condition, met.astype(float), "output", "discrete"))
        found = yield from analyse_direct(indicator, Request(threshold=settings.request.threshold), settings.seed)
        kept = [{"measures": {key: each.measures[key] for key in ("mi", "first_order")}} for each in found.inputs]
        inputs = tuple(
            each.model_copy(update=own | {"curve": None, "classical": {}})
            for each, own in zip(found.inputs, kept, strict=True)
        )
    return LimitResult(
        condition=event.condition,
        chance=counted_chance(met, blocks),
        events=met.sum(),
        runs=len(met),
        inputs=inputs,
        profiles={column.name: _along(column, met, blocks) for column in sample.inputs if is_enough},
        failed=failed,
        diagnostics=[_TOO_FEW] * (not is_enough),
    )


def _classes(column: Column) -> Array:
    """Label the runs by an input's levels, or by equal shares of its values."""
    if column.kind != "continuous":
        return labelled(column.values)
    count = int(np.clip(2 * len(column.values) ** (1 / 3), 4, 48))
    return labelled(np.searchsorted(np.quantile(column.values, np.arange(1, count) / count), column.values))


def _along(column: Column, met: Array, blocks: Array) -> ChanceCurve:
    classes = _classes(column)
    members = [classes == number for number in range(group_count(classes))]
    shares = [counted_chance(met[own], labelled(blocks[own])) for own in members]
    low, median, high = zip(*((each.low, each.estimate, each.high) for each in shares), strict=True)
    return ChanceCurve(x=[np.median(column.values[own]) for own in members], low=low, median=median, high=high)


def decided(choice: Choice, seed: int) -> Decision:
    first = choice.samples[0].representative
    if any(not np.array_equal(each.representative.numbers, first.numbers) for each in choice.samples):
        raise InputError("Without a model, every option needs a value in the same runs. Filter the runs.", "where")
    options = choice.options.values()
    benefits = np.array([o.representative.y if isinstance(o, Sample) else np.full(len(first.y), o) for o in options])
    bootstrap, gains = _Bootstrap(first.design.blocks, seed), benefits - benefits[benefits.mean(axis=1).argmax()]
    worth = [_worth(bootstrap, gains, _classes(column)) for column in first.inputs]
    draws = {
        "means": np.hstack([bootstrap.sums(row) for row in benefits]),
        "chances": bootstrap.sums(None, benefits.argmax(axis=0), len(benefits)),
        "evpi": bootstrap.sums(gains.max(axis=0))[:, 0],
        "evppi": np.array(worth).T,
    }
    return replace(choice, learning=choice.learning[: len(worth)]).decision(draws, [_FROM_RUNS])


def _worth(bootstrap: _Bootstrap, gains: Array, classes: Array) -> Array:
    """Choosing in each class by its own runs gains from their noise, and choosing by the other half loses by it.

    Their mean has little of either bias.
    """
    count, half = group_count(classes), bootstrap.groups % 2
    sums = np.array([np.bincount(2 * classes + half, row, 2 * count) for row in gains]).reshape(len(gains), count, 2)
    choices = sums.sum(axis=2).argmax(axis=0)[classes], sums.argmax(axis=0)[classes, 1 - half]
    gained = np.mean([gains[chosen, np.arange(len(classes))] for chosen in choices], axis=0)
    return np.maximum(bootstrap.sums(gained)[:, 0], 0)
