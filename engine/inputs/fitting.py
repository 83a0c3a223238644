"""Maximum-likelihood fits of the continuous families to sorted values, each with its posterior."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from engine.arrays import Array
from engine.inputs import families
from engine.inputs.marginals import Marginal

Build = Callable[[Array], Marginal]


@dataclass(frozen=True)
class FittedLaw:
    """A law fitted to some values, with its posterior.

    `draw(rng, spread)` is a posterior draw, with departures from `law` scaled by `spread`. `cost` is what the family
    pays, in log likelihood, for its parameters and for being unusual. `shaped` says that the parameters were fitted to
    the bulk of the values, not just to their extremes.
    """

    law: Marginal
    draw: Callable[[np.random.Generator, float], Marginal]
    cost: float
    shaped: bool = True


def log_densities(law: Marginal, x: Array) -> Array:
    return np.log(np.clip(law.density(x), 1e-300, 1e300))


def _price(parameters: int, x: Array) -> float:
    return 0.5 * parameters * np.log(len(x))


def common_fits(x: Array) -> Iterator[FittedLaw]:
    """The families that most designs use, all in closed form."""
    yield _flat(x, lambda low, high: families.Uniform(low=low, high=high), 0.0)
    yield _bell(x, lambda mean, sd: families.Normal(mean=mean, sd=sd), 0.0)
    if x[0] > 0 and (logs := np.log(x))[-1] - logs[0] > 1e-6:
        yield _flat(logs, lambda low, high: families.LogUniform(low=np.exp(low), high=np.exp(high)), 1.5)
        yield _bell(logs, lambda mean, sd: families.LogNormal(median=np.exp(mean), log_sd=sd), 0.5)


def _flat(x: Array, build: Callable[[float, float], Marginal], rarity: float) -> FittedLaw:
    gap = (x[-1] - x[0]) / (len(x) - 1)  # each bound lies an exponential gap beyond the extreme run
    if np.diff(x).std() < 0.6 * gap:  # or half as far, on average, in a stratified design
        gap /= 2

    def with_gaps(below: float, above: float) -> Marginal:
        low = x[0] - gap * below
        return build(max(low, 0.0) if x[0] >= 0 else low, x[-1] + gap * above)

    return FittedLaw(
        with_gaps(1, 1),
        lambda rng, spread: with_gaps(*(1 + spread * (rng.exponential(size=2) - 1))),
        _price(4, x) + rarity - 4,  # a bound is known to 1/n, not 1/√n, and its gap has already cost 1
        shaped=False,
    )


def _bell(x: Array, build: Callable[[float, float], Marginal], rarity: float) -> FittedLaw:
    n, mean, sd = len(x), x.mean(), x.std(ddof=1)

    def draw(rng: np.random.Generator, spread: float) -> Marginal:
        drawn = sd * ((n - 1) / rng.chisquare(n - 1)) ** (spread / 2)
        return build(mean + spread * drawn * rng.standard_normal() / np.sqrt(n), drawn)

    return FittedLaw(build(mean, sd), draw, _price(2, x) + rarity)


def rarer_fits(x: Array) -> Iterator[FittedLaw]:
    """The families that need a search."""
    for build, start in _starts(x):
        try:
            with np.errstate(all="ignore"):
                fit = _climb(x, build, np.array(start, float))
        except ValueError, np.linalg.LinAlgError:  # the search left the family: these values are not of it
            continue
        yield fit


def _starts(x: Array) -> Iterator[tuple[Build, list[float]]]:
    """Each family as a function of unconstrained parameters of order 1, with a first guess from moments."""
    mean, sd, span = x.mean(), x.std(), x[-1] - x[0]

    def bounds(t: Array) -> tuple[float, float]:
        return x[0] - span * np.exp(t[0]), x[-1] + span * np.exp(t[1])

    def triangular(t: Array) -> Marginal:
        low, high = bounds(t)
        return families.Triangular(low=low, high=high, mode=low + (high - low) * expit(t[2]))

    def beta(t: Array, low: float, high: float) -> Marginal:
        return families.Beta(low=low, high=high, alpha=np.exp(t[0]), beta=np.exp(t[1]))

    def beta_shapes(low: float, high: float) -> list[float]:
        centre = (mean - low) / (high - low)
        total = max(centre * (1 - centre) * ((high - low) / sd) ** 2 - 1, 0.1)
        return [np.log(centre * total), np.log((1 - centre) * total)]

    margin = np.log(0.5 / np.sqrt(len(x)))
    low, high = bounds(np.array([margin, margin]))
    yield triangular, [margin, margin, logit(np.clip(3 * (mean - low) / (high - low) - 1, 0.03, 0.97))]
    yield lambda t: families.Gumbel(location=mean + sd * t[0], scale=sd * np.exp(t[1])), [-0.45, -0.25]
    if x[0] > 0 and x[-1] < 1:
        yield lambda t: beta(t, 0, 1), beta_shapes(0, 1)
    else:
        yield lambda t: beta(t[2:], *bounds(t)), [margin, margin, *beta_shapes(low, high)]
    if x[0] > 0:
        shape = 1.28 / max(np.log(x).std(), 1e-9)
        yield lambda t: families.Exponential(mean=mean * np.exp(t[0])), [0.0]
        yield lambda t: families.Gamma(shape=np.exp(t[0]), scale=mean * np.exp(t[1] - t[0])), [2 * np.log(mean / sd), 0]
        yield (
            lambda t: families.Weibull(shape=np.exp(t[0]), scale=mean * np.exp(t[1] / shape)),
            [np.log(shape), 0.577 + shape * np.log(x / mean).mean()],
        )


def _climb(x: Array, build: Build, t: Array) -> FittedLaw:
    """Maximise the likelihood by scoring steps.

    The information is taken from the runs' own scores; the posterior is normal about the top.
    """
    current, identity = log_densities(build(t), x), np.eye(len(t))
    for _ in range(8):
        scores = np.array([log_densities(build(t + 1e-5 * unit), x) - current for unit in identity]) / 1e-5
        covariance = np.linalg.inv(scores @ scores.T + identity)  # the ridge keeps flat directions in check
        step, before = covariance @ scores.sum(1), current.sum()
        for length in (1, 0.3, 0.1):
            trial = log_densities(build(t + length * step), x)
            if trial.sum() > before:
                t, current = t + length * step, trial
                break
        if current.sum() - before < 0.03:
            break
    root = np.linalg.cholesky(covariance)
    return FittedLaw(
        build(t), lambda rng, spread: build(t + spread * root @ rng.standard_normal(len(t))), _price(len(t), x) + 2
    )
