"""Recognising the law of one input from its values at the distinct design points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from engine.arrays import Array
from engine.inputs.fitting import Fit, common_fits, log_densities, rarer_fits
from engine.inputs.marginals import Marginal
from engine.inputs.tabulated import Categorical, Discrete, Empirical
from engine.runs.table import Column

_FEW_LEVELS = 12  # always discrete
_MANY_LEVELS = 32  # discrete if the values recur
_FITTED_VALUES = 5_000  # longer columns are thinned to this many order statistics
_MISFIT = {True: 1.5, False: 6.0}  # Anderson–Darling limits near the 0.1% level, by `Fit.shaped`
_RANDOM_DISTANCE = 0.06  # the mean Cramér–von Mises statistic of a random sample from a fitted law
_STRATIFIED_DISTANCE = 0.008  # random samples practically never come this close


@dataclass(frozen=True)
class Recognised:
    """The best estimate of a law, and a way to draw from its posterior."""

    law: Marginal
    draw: Callable[[np.random.Generator], Marginal]
    stratified: bool = False

    @classmethod
    def exactly(cls, law: Marginal) -> "Recognised":
        return cls(law, lambda rng: law)


def recognise(column: Column, values: Array) -> Recognised:
    if column.kind == "category":
        counts = np.bincount(values.astype(int), minlength=len(column.levels))
        return _levels(counts, lambda p: Categorical(names=column.levels, probabilities=p))
    x = np.sort(values)
    starts = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
    if len(starts) <= max(_FEW_LEVELS, min(_MANY_LEVELS, len(x) // 3)):
        levels = tuple(x[starts].tolist())
        return _levels(np.diff(starts, append=len(x)), lambda p: Discrete(values=levels, probabilities=p))
    return _parametric(x) or _empirical(x)


def _levels(counts: Array, build: Callable[[tuple[float, ...] | None], Marginal]) -> Recognised:
    """Equal probabilities unless the counts reject them at the 1% level. A level that never occurs gets none."""
    seen = counts > 0
    expected = counts.sum() / seen.sum()
    if seen.sum() == 1 or chdtrc(seen.sum() - 1, np.sum((counts[seen] - expected) ** 2) / expected) > 0.01:
        return Recognised.exactly(build(None if seen.all() else _shares(seen)))
    return Recognised(build(_shares(counts)), lambda rng: build(_shares(rng.standard_gamma(counts))))


def _shares(weights: Array) -> tuple[float, ...]:
    return tuple((weights / weights.sum()).tolist())


def _parametric(ordered: Array) -> Recognised | None:
    """The family with the best penalised likelihood among those that fit, if any does."""
    x = ordered[np.linspace(0, len(ordered) - 1, min(len(ordered), _FITTED_VALUES)).round().astype(int)]
    ranks = (np.searchsorted(x, x, "left") + np.searchsorted(x, x, "right")) / (2 * len(x))

    def misfit(fit: Fit) -> float:
        """Anderson and Darling's weighted distance, on mid-ranks so that rounding does no harm, over its limit."""
        u = fit.law.cdf(x)
        middle = (u + ranks) / 2
        return np.sum((u - ranks) ** 2 / (middle * (1 - middle))) / _MISFIT[fit.shaped]

    def merit(fit: Fit) -> float:
        return log_densities(fit.law, x).sum() - fit.cost

    fits = sorted(common_fits(x), key=merit, reverse=True)
    if misfit(fits[0]) > 0.25 or _could_be_bounded(fits[0], x):
        fits = sorted([*fits, *rarer_fits(x)], key=merit, reverse=True)
    best = next((fit for fit in fits if merit(fit) > merit(fits[0]) - 5 and misfit(fit) < 1), None)
    if best is None:
        return None
    thinning = len(x) / len(ordered)
    distance = np.sum((best.law.cdf(x) - ranks) ** 2) / thinning
    stratified = distance < _STRATIFIED_DISTANCE
    spread = np.sqrt(thinning * (distance / _RANDOM_DISTANCE if stratified else 1))
    return Recognised(best.law, lambda rng: best.draw(rng, spread), stratified)


def _could_be_bounded(fit: Fit, x: Array) -> bool:
    """Whether a bell-shaped fit has longer tails than the values; distances in probability hardly see this."""
    return fit.shaped and bool(fit.law.cdf(x[0]) + 1 - fit.law.cdf(x[-1]) > 4 / len(x))


def _empirical(x: Array) -> Recognised:
    """Straight lines between order statistics that crowd into the tails, with a Dirichlet posterior on the pieces."""
    n = len(x)
    reach = -ndtri(0.5 / n)
    knots = np.unique((ndtr(np.linspace(-reach, reach, min(int(3 * n**0.4), 200))) * n).astype(int))
    values, starts, counts = np.unique(x, return_index=True, return_counts=True)
    heavy = counts > max(0.02 * n, 3)  # point masses keep their exact extent
    knots = np.unique(np.concatenate([[0, n - 1], knots, starts[heavy], (starts + counts - 1)[heavy]]))
    log_scale = bool(values[0] > 0 and values[-1] > 10 * values[0] and _skew(np.log(x)) < 0.5 * _skew(x))

    def build(weights: Array) -> Marginal:
        cumulative = np.append(0, np.cumsum(weights))
        return Empirical(values=at_knots, cumulative=(cumulative / cumulative[-1]).tolist(), log_scale=log_scale)

    at_knots, pieces = tuple(x[knots].tolist()), np.diff(knots)
    return Recognised(build(pieces), lambda rng: build(rng.standard_gamma(pieces)))


def _skew(x: Array) -> float:
    centred = (x - x.mean()) / x.std()
    return abs(np.mean(centred * centred * centred))
