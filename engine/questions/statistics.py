"""What the output is: its moments, quantiles and curves, and each input's total share of its variance."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from engine.answers import QUANTILES, Distribution, Statistics
from engine.arrays import Array, Arrays
from engine.jobs import Job
from engine.measures.posterior.grid import OutputGrid
from engine.measures.posterior.integration import OVERALL
from engine.models.law import Mixture, Warp
from engine.questions.band import wants_log_axis
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.summaries import by_median, profile
from engine.questions.variance import spread, totals
from engine.runs.sample import Sample

_SIZES, _EDGES, _STEPS = (1024, 16384), 127, 48
_FAINT = 0.02  # nats of overall effect: such an input needs fewer points for the same error
_LEVELS = np.array(list(QUANTILES.values()))


class OutputAxis(NamedTuple):
    """The values at which the output's curves are given."""

    values: Array
    discrete: bool
    logarithmic: bool

    @classmethod
    def of(cls, y: Array) -> "OutputAxis":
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
        quantiles, cumulative = _quantiles(mixture, warp, axis.values)
        shares = np.zeros(len(at.relevant))
        for step in np.unique(steps[at.relevant]):
            places = np.flatnonzero(steps[at.relevant] == step)
            shares[places] = totals(at, places[:, None].tolist(), slice(None, None, step))
        found = {"mean": means.mean(), "sd": np.sqrt(spread(means, variances)), "cumulative": cumulative}
        return found | {"quantiles": (quantiles - scale.centre) / scale.unit, "sobol_total": at.by_input(shares)}

    is_faint = case.fitted.fit.posterior[OVERALL].mean(axis=(0, 1)) < _FAINT
    steps = np.where(is_faint, 16, 2)  # through the cloud, for the totals
    scale, signed = case.scales[0], ("mean", "quantiles", "cumulative")
    found = yield from integrating(case, question, "describing the output", sizes, signed=signed)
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


def _quantiles(mixture: Mixture, warp: Warp, values: Array) -> tuple[Array, Array]:
    """Give the quantiles, and the distribution function at some values, from that at the edges of many cells."""
    grid = OutputGrid.spanning(mixture, warp, _EDGES)
    below = np.cumsum(grid.cells(mixture, 0, 1, mixture.means.shape[1])[0], dtype=float)[:-1]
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
    )
