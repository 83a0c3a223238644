"""Recognising the law of one input from its values at the distinct design points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtr, gammaln, ndtr, ndtri, softmax

from engine.arrays import Array
from engine.inputs.families import LogUniform, Uniform
from engine.inputs.fitting import FittedLaw, common_fits, log_densities, rarer_fits
from engine.inputs.marginals import Marginal
from engine.inputs.neighbours import standardised
from engine.inputs.tabulated import Categorical, Discrete, Empirical
from engine.runs.table import Column

_FEW_LEVELS = 12  # always discrete
_MANY_LEVELS = 32  # discrete if the values recur
_EVEN_ODDS, _CONCENTRATIONS = 2.0, np.array([0.5, 2, 8])  # of equally likely levels; and the rival priors
_FITTED_VALUES = 5_000  # longer columns are thinned to this many order statistics
_MISFIT = {True: 1.5, False: 6.0}  # Anderson–Darling limits near the 0.1% level, by `Fit.shaped`
_HOPELESS = 8.0  # a family this far behind the best, in log probability, is dropped
_RANDOM_DISTANCE = 0.06  # the mean Cramér–von Mises statistic of a random sample from a fitted law
_STRATIFIED_DISTANCE = 0.008  # random samples practically never come this close


@dataclass(frozen=True)
class Recognised:
    """The best estimate of a law, and a way to draw from its posterior."""

    law: Marginal
    draw: Callable[[np.random.Generator], Marginal]
    stratified: bool = False

    @classmethod
    def exactly(cls, law: Marginal) -> Recognised:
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
    squarable = 1e-100 < x[-1] - x[0] < 1e100
    return (squarable and _parametric(x)) or _empirical(x)


def over_range(column: Column, logarithmic: bool) -> Recognised:
    """Make a law that is even over the values that were tried, however often each was."""
    law = recognise(column, tried := np.unique(column.values)).law
    if not law.discrete:
        law = (LogUniform if logarithmic and tried[0] > 0 else Uniform)(low=tried[0], high=tried[-1])
    return Recognised.exactly(law)


def by_shares(column: Column, weights: Array) -> Recognised:
    """Make the law of an input of a grid, whose points have these weights."""
    if column.kind == "category":
        masses = np.bincount(column.values.astype(int), weights, len(column.levels))
        return Recognised.exactly(Categorical(names=column.levels, probabilities=_shares(masses)))
    levels, codes = np.unique(column.values, return_inverse=True)
    return Recognised.exactly(Discrete(values=levels.tolist(), probabilities=_shares(np.bincount(codes, weights))))


def _levels(counts: Array, build: Callable[[tuple[float, ...] | None], Marginal]) -> Recognised:
    """Recognise the probabilities of some levels from their counts.

    The levels are equally likely, or follow one of some Dirichlet priors. A level that never occurs gets none. Only
    counts that are closer than chance makes them, as in a planned design, are exactly even.
    """
    seen = counts > 0
    even, levels, total = build(None if seen.all() else _shares(seen)), seen.sum(), counts.sum()
    if np.ptp(counts[seen]) <= 1 or chdtr(levels - 1, levels * counts[seen].var() / counts[seen].mean()) < 0.01:
        return Recognised.exactly(even)
    sizes = _CONCENTRATIONS[:, None]
    evidence = (gammaln(counts[seen] + sizes) - gammaln(sizes)).sum(axis=1)
    evidence -= gammaln(total + levels * _CONCENTRATIONS) - gammaln(levels * _CONCENTRATIONS)
    chances = softmax([np.log(_EVEN_ODDS * len(sizes)) - total * np.log(levels), *evidence])

    def draw(rng: np.random.Generator) -> Marginal:
        choice = rng.choice(len(chances), p=chances)
        return build(_shares(seen * rng.standard_gamma(counts + _CONCENTRATIONS[choice - 1]))) if choice else even

    return Recognised(even if chances[0] > 0.5 else build(_shares(counts)), draw)


def _shares(weights: Array) -> tuple[float, ...]:
    return tuple((weights / weights.sum()).tolist())


@dataclass(frozen=True)
class _Candidate:
    fit: FittedLaw
    merit: float  # approximately the log posterior probability of the family, up to a constant
    misfit: float  # 1 at the limit of the goodness-of-fit check
    distance: float  # the Cramér–von Mises statistic
    overhang: float  # how many values the law expects beyond the extreme ones

    @classmethod
    def of(cls, fit: FittedLaw, x: Array, ranks: Array) -> _Candidate:
        """Score a fit. Both statistics are sums over mid-ranks, so that rounded values do no harm."""
        u = fit.law.cdf(x)
        squares, middle = (u - ranks) ** 2, (u + ranks) / 2
        misfit = np.sum(squares / (middle * (1 - middle))) / _MISFIT[fit.shaped]
        return cls(fit, log_densities(fit.law, x).sum() - fit.cost, misfit, squares.sum(), len(x) * (u[0] + 1 - u[-1]))


def _candidates(x: Array) -> list[_Candidate]:
    """The families that fit, most probable first. The rarer ones are tried only if the common ones leave doubt."""
    ranks = (np.searchsorted(x, x, "left") + np.searchsorted(x, x, "right")) / (2 * len(x))
    tried = [_Candidate.of(fit, x, ranks) for fit in common_fits(x)]
    best = max(tried, key=lambda candidate: candidate.merit)
    if best.misfit > 0.2 or (best.fit.shaped and best.overhang > 4):
        tried += [_Candidate.of(fit, x, ranks) for fit in rarer_fits(x)]
    tried.sort(key=lambda candidate: -candidate.merit)
    return [c for c in tried if c.misfit < 1 and c.merit > tried[0].merit - _HOPELESS]


def _parametric(ordered: Array) -> Recognised | None:
    """The most probable family that fits, if any does. Draws come from its rivals too, by their probabilities."""
    x = ordered[np.linspace(0, len(ordered) - 1, min(len(ordered), _FITTED_VALUES)).round().astype(int)]
    if not (candidates := _candidates(x)):
        return None
    thinning = len(x) / len(ordered)
    # A stratified design follows its law far more closely than a random one, and pins it down that much better.
    close = [c for c in candidates if c.distance / thinning < _STRATIFIED_DISTANCE]
    best = (close or candidates)[0]
    spread = np.sqrt(best.distance / _RANDOM_DISTANCE if close else thinning)
    rivals = [c for c in close or candidates if c.fit.law.logarithmic == best.fit.law.logarithmic]
    ends = np.cumsum(softmax([c.merit for c in rivals]))[:-1]
    return Recognised(
        best.fit.law, lambda rng: rivals[np.searchsorted(ends, rng.random())].fit.draw(rng, spread), bool(close)
    )


def _empirical(x: Array) -> Recognised:
    """Straight lines between order statistics that crowd into the tails, with a Dirichlet posterior on the pieces."""
    n = len(x)
    reach, count = -ndtri(0.5 / n), min(int(2 * n**0.4), 150)
    by_level = (ndtr(np.linspace(-reach, reach, count)) * n).astype(int)
    by_value = np.searchsorted(x, np.linspace(x[0], x[-1], count // 2)[1:-1]).clip(1)  # these find the gaps
    values, starts, counts = np.unique(x, return_index=True, return_counts=True)
    heavy = counts > max(0.02 * n, 3)  # point masses keep their exact extent
    knots = np.unique(
        np.concatenate([[0, n - 1], by_level, by_value - 1, by_value, starts[heavy], (starts + counts - 1)[heavy]])
    )
    log_scale = bool(values[0] > 0 and values[-1] > 10 * values[0] and _skew(np.log(x)) < 0.5 * _skew(x))

    def build(weights: Array) -> Marginal:
        cumulative = np.append(0, np.cumsum(weights))
        return Empirical(values=at_knots, cumulative=(cumulative / cumulative[-1]).tolist(), log_scale=log_scale)

    at_knots, pieces = tuple(x[knots].tolist()), np.diff(knots)
    return Recognised(build(pieces), lambda rng: build(rng.standard_gamma(pieces)))


def _skew(x: Array) -> float:
    centred = standardised(x / abs(x).max())
    return abs(np.mean(centred * centred * centred))
