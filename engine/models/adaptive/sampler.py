"""Samples the adaptive model."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np

from engine.arrays import Array, Arrays
from engine.designs.idle import idle_inputs
from engine.diagnostics import Diagnostic, note
from engine.models.adaptive import search
from engine.models.adaptive.describing import clustering, describe
from engine.models.adaptive.kernels.layout import Data, Prior
from engine.models.adaptive.priors import AdaptivePriors
from engine.models.adaptive.sweeper import MOST_TERMS, Sweeper
from engine.models.adaptive.validation import COUNTS, check_draws, check_state
from engine.models.expansion.runs import Expansion
from engine.models.expansion.warps import Candidates, families
from engine.models.sampler import Clustering, MarkovSampler, Starter
from engine.runs.sample import Sample

_SEARCHED_RUNS, _PURSUED_RUNS = 600, 5000
_WARP = "Strength of the warp"
_TREND_MOVES, _FEWER_TREND_MOVES, _MANY_RUNS = 45, 24, 3000


class AdaptiveSampler(MarkovSampler):
    sticky = (_WARP,)

    def __init__(self, sample: Sample, priors: AdaptivePriors, logarithmic: Sequence[bool]) -> None:
        """Set up the sampler. `logarithmic` tells which inputs enter on a log scale."""
        self._sample, self._priors = sample, priors
        self._expansion = Expansion(sample, logarithmic, list(idle_inputs(sample.design, sample.y)))
        self._rows, self._support = self._expansion.rows, self._expansion.support
        self._groups = self._expansion.groups()
        self._warps = Candidates(self._support, families(self._support, priors.warp))
        self._sweepers = self._ladder(np.arange(len(self._rows)))

    def without(self, runs: Array) -> Self:
        part = copy(self)
        part._sweepers = self._ladder(np.flatnonzero(~np.isin(self._rows, runs)))
        return part

    def _ladder(self, rows: Array) -> list[Sweeper]:
        """Make sweepers on more and more of the rows, by which a chain climbs to all of them."""
        sizes = [len(rows)]
        while sizes[0] > 2 * _SEARCHED_RUNS:
            sizes.insert(0, max(sizes[0] // 4, _SEARCHED_RUNS))
        return [self._sweeper(rows[:size]) for size in sizes]

    def _sweeper(self, rows: Array) -> Sweeper:
        support, priors = self._support, self._priors
        observed = support.segments[rows], support.fractions[rows], support.ties[rows]
        basis, positions = self._expansion.basis, self._expansion.positions
        data = Data(basis, positions.take(rows, 1), *observed, len(support.spikes), self._groups.take(rows, 1))
        count = min(1.0, priors.active_inputs / len(positions))
        rates = priors.scale_terms, priors.gate_terms, priors.regime_odds
        prior = Prior(priors.trend_terms, count, *rates, float(support.rounding**2))
        two_valued = len(support.knots) == 1  # the trend alone can then give any chance of either value
        regimes, groups = 1 if two_valued else priors.most_regimes, int(self._groups.max(initial=-1)) + 1
        return Sweeper(data, self._warps.on(rows), prior, regimes, groups)

    def start(self, rng: np.random.Generator) -> Arrays:
        return self._climbed(search.search(self._sweepers[0], self._warps.most_normal(), rng), 0, rng)

    def start_from(self, tried: Sequence[Arrays], rng: np.random.Generator) -> Arrays:
        """Take the best of several. One alone is no better than a new search on all the runs."""
        if len(tried) < 2:
            return self.start(rng)
        rung = min(len(self._sweepers) - 1, 1)
        return self._climbed(search.best_of(self._sweepers[rung], tried, rng), rung, rng)

    def following(self, guide: Self, state: Arrays) -> Starter:
        blank = self._sweepers[-1].blank(0)
        shapes = (blank[name].shape == state[name].shape for name in ("components", "offsets"))
        same_functions = np.array_equal(self._expansion.basis.functions, guide._expansion.basis.functions)
        if not (all(shapes) and same_functions and len(self._support.spikes) == len(guide._support.spikes)):
            raise ValueError

        def start(state: Arrays, rng: np.random.Generator) -> Arrays:
            scalars = state["scalars"].copy()
            scalars["warp"] = self._warps.like(guide._warps, int(scalars["warp"][0]))
            return search.grow(self._sweepers[-1], state | {"scalars": scalars}, rng)

        return start

    def _climbed(self, state: Arrays, rung: int, rng: np.random.Generator) -> Arrays:
        for sweeper in self._sweepers[rung:2]:
            state = search.grow(sweeper, state, rng)
        for sweeper in self._sweepers[2:-1]:
            state = sweeper.advance(state, rng, 40, _TREND_MOVES)
        return state

    def pursue(self, state: Arrays, sets: Sequence[tuple[int, ...]], rng: np.random.Generator) -> Arrays:
        sweeper = next(each for each in reversed(self._sweepers) if each.runs <= _PURSUED_RUNS)
        return search.pursue(sweeper, state, sets, rng)

    def advance(self, state: Arrays, rng: np.random.Generator, sweeps: int, tuning: bool) -> Arrays:
        moves = _TREND_MOVES if len(self._rows) < _MANY_RUNS else _FEWER_TREND_MOVES
        return self._sweepers[-1].advance(state, rng, sweeps, moves)

    def trace(self, state: Arrays) -> dict[str, float]:
        now, scales = state["scalars"][0], self._warps.values[:, 1:-1]
        return {
            "Log-likelihood": float(now["log_likelihood"]),
            "Trend terms": float(now["trend_count"]),
            "Scale and gate terms": float(now["link_count"]),
            "Components": float(now["component_count"]),
            _WARP: float(np.std(scales[now["warp"]] - scales[0])),
        }

    def draw(self, state: Arrays) -> Arrays:
        now = state["scalars"][0]
        sizes = {name: now[count] for name, count in COUNTS.items()} | {"offset_scales": None}
        return {name: state[name][:size].copy() for name, size in sizes.items()} | {"warp": np.array(now["warp"])}

    def describe(self, draws: Sequence[Arrays] | None = None) -> Arrays:
        return describe(self._expansion, self._warps, draws)

    def check_state(self, state: Arrays) -> None:
        check_state(state, self._sweepers[-1].blank(0), len(self._rows))
        check_draws(self.describe(), [self.draw(state)], len(self._sample.inputs))

    def clustering(self, state: Arrays) -> Clustering:
        return clustering(self._expansion, state["assignments"])

    def remarks(self, draws: Sequence[Arrays]) -> Iterator[Diagnostic]:
        names = self._warps.names
        scales = [str(names[draw["warp"]]) for draw in draws if len(names) > 1]
        shared = np.median([draw["offset_scales"] @ draw["offset_scales"] for draw in draws])
        yield from self._expansion.remarks(len(self._rows), scales, float(shared))
        components, terms = (np.median([len(draw[name]) for draw in draws]) for name in ("components", "trend"))
        if components - len(self._support.spikes) == (most := self._priors.most_regimes) > 1:
            yield note("all_regimes_used", f"The runs use all {most} mixture components; more may fit better.")
        if terms > 0.95 * MOST_TERMS:
            text = f"The trend uses all {MOST_TERMS} terms; what it cannot express counts as noise."
            yield note("all_terms_used", text)
