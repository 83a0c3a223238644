"""What the output is: its moments, quantiles and curves, and each input's total share of its variance."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from engine.answers import QUANTILES, Distribution, Statistics
from engine.arrays import Array, Arrays
from engine.jobs import Job
from engine.measures.posterior.grid import OutputGrid
from engine.measures.posterior.integration import OVERALL
from engine.measures.posterior.moments import moments
from engine.models.law import Mixture, Warp
from engine.questions.band import wants_log_axis
from engine.questions.clouds import Aim, Cloud, aiming
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.summaries import by_median, profile
from engine.questions.variance import spread, totals
from engine.runs.sample import Sample

_SIZES, _EDGES, _STEPS = (1024, 16384), 127, 48
_FAINT = 0.02  # nats of overall effect: such an input needs fewer points for the same error
_LONG_TAIL = 0.25  # of the variance, in the outermost 1% of the points; a normal law has 0.08 there
_LEVELS = np.array(list(QUANTILES.values()))


class OutputAxis(NamedTuple):
    """The values at which the output's curves are given."""

    values: Array
    discrete: bool
    logarithmic: bool

    @classmethod
    def of(cls, y: Array) -> OutputAxis:
        if len(levels := np.unique(y)) <= min(_STEPS, len(y) // 3):
            return cls(levels, True, False)
        scaled = np.log(y) if (logarithmic := wants_log_axis(y)) else y
        low, high = np.quantile(scaled, [0.001, 0.999])
        values = np.linspace(low - (high - low) / 12, high + (high - low) / 12, _STEPS + 1)
        return cls(np.exp(values) if logarithmic else values, False, logarithmic)


def describing(case: Case, axis: OutputAxis, sizes: tuple[int, int] = _SIZES) -> Job[Arrays]:
    """Give the draws of the statistics, by their names, of the "cumulative" curve and of "sobol_total"."""

    def question(at: Integrand) -> Arrays:
        mixture, warp = at.mixture(at.x), at.belief.law.warp
        means, variances = at.moments(mixture)
        quantiles, cumulative = _quantiles(mixture, at.weights, warp, axis.values)
        shares = np.zeros(len(at.relevant))
        for step in np.unique(own := steps[at.relevant][at.used]):
            places = at.used[own == step]
            shares[places] = totals(at, places[:, None].tolist(), slice(None, None, step))
        found = {
            "mean": at.weights @ means,
            "sd": np.sqrt(spread(means, variances, at.weights)),
            "cumulative": cumulative,
        }
        return found | {"quantiles": (quantiles - scale.centre) / scale.unit, "sobol_total": at.by_input(shares)}

    is_faint = case.fitted.fit.posterior[OVERALL].mean(axis=(0, 1)) < _FAINT
    steps = np.where(is_faint, 16, 2)  # through the cloud, for the totals
    scale, signed = case.scales[0], ("mean", "quantiles", "cumulative")
    found = yield from integrating(case, question, "describing the output", sizes, _tail_aim(case), signed)
    quantiles = _as_possible(scale.restored(np.sort(found.pop("quantiles"))), case)
    return (
        found
        | dict(zip(QUANTILES, quantiles.T, strict=True))
        | {
            "mean": scale.restored(found["mean"]),
            "sd": scale.unit * found["sd"],
            "sobol_total": np.minimum(found["sobol_total"], 1),
        }
    )


def _tail_aim(case: Case) -> Aim | None:
    """Aim at where the variance is, if much of it comes from a few of the points."""

    def squares(cloud: Cloud) -> Array:
        x, laws = case.points(cloud), [belief.law.rough() for belief in case.fitted.beliefs[::27]]
        means, variances = np.mean([moments(law.mixture(x), law.warp, case.scales[0]) for law in laws], axis=0)
        return (means - cloud.weights @ means) ** 2 + variances + 1e-300

    largest = np.sort(squares(case.cloud(_SIZES[0])))[::-1]
    if largest[: len(largest) // 100].sum() < _LONG_TAIL * largest.sum():
        return None
    return aiming(lambda cloud: np.log(squares(cloud)), case.fitted.fit.order, case.fitted.stream())


def _quantiles(mixture: Mixture, weights: Array, warp: Warp, values: Array) -> tuple[Array, Array]:
    """Give the quantiles, and the distribution function at some values, from that at the edges of many cells."""
    grid = OutputGrid.spanning(mixture, warp, _EDGES)
    weighted = mixture._replace(weights=mixture.weights * weights * len(weights))
    below = np.cumsum(grid.cells(weighted, 0, 1, len(weights))[0], dtype=float)[:-1]
    cumulative = np.interp(warp.latent(values), grid.edges, below, 0, 1)
    if warp.discrete:
        return grid.values[np.searchsorted(below, _LEVELS)], cumulative
    scores = ndtri(np.clip(below, 1e-7, 1 - 1e-7))
    return warp.output(np.interp(ndtri(_LEVELS), scores, grid.edges)), cumulative


def _as_possible(quantiles: Array, case: Case) -> Array:
    """Put a discrete output's quantiles back on its levels, from which the correction moves them."""
    levels = np.unique(case.fitted.sample.y)
    is_discrete = case.fitted.beliefs[0].law.warp.discrete
    return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, quantiles)] if is_discrete else quantiles


def statistics_of(draws: Arrays) -> Statistics:
    return Statistics(**{name: by_median(draws[name]) for name in Statistics.model_fields})


def distribution_of(cumulative: Array, axis: OutputAxis, sample: Sample) -> Distribution:
    """Summarise draws of the distribution function on the axis."""
    runs = np.sort(sample.representative.y)
    return Distribution(
        cumulative=profile(axis.values, cumulative),
        shares=profile(axis.values, np.diff(cumulative, prepend=0)),
        observed=(np.searchsorted(runs, axis.values, "right") / len(runs)).round(5).tolist(),
        discrete=axis.discrete,
        logarithmic=axis.logarithmic,
        labels=sample.output.levels,
    )
