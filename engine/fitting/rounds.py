"""The schedule of a fit: a warm-up, then rounds of doubling length until the measures converge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.arrays import Array, Arrays
from engine.fitting.chain import Chain
from engine.fitting.convergence import WATCHED, Diagnostics, diagnose, preparing, unsettled
from engine.fitting.fit import Fit, Sampled
from engine.fitting.problem import Problem
from engine.jobs import Job, interleave
from engine.lazy import lazy
from engine.measures.catalogue import MEASURES, chosen
from engine.measures.posterior.gauge import DOMINANT, EFFECT, Gauge
from engine.measures.posterior.grid import UNLIMITED, plausible_range

DRAWS = 64  # per chain and round
_WARM_UP_STEPS = 12  # in each half of the warm-up
_SERIES_ROUNDS = 2  # a time series has many steps to get through
_MOST_WORK = 12e6  # runs × sweeps of one chain in one round; a longer round waits for the user to ask
_STRAGGLER = 4.0  # standard deviations of the log-likelihood


class Rounds:
    def __init__(self, problem: Problem, earlier: Fit | None = None) -> None:
        self.problem, self._settings, self._runs = problem, problem.settings, len(problem.sample.y)
        if earlier:
            self.fit = replace(earlier, chains=[chain.copy() for chain in earlier.chains])
        else:
            streams = np.random.default_rng(self._settings.seed).spawn(self._settings.sampling.chains)
            self.fit = Fit([Chain(rng) for rng in streams], np.arange(len(problem.sample.inputs)))
        self.diagnostics: dict[str, Diagnostics] = {}
        self.unsettled: Array = np.zeros(0, bool)

    @lazy
    def gauge(self) -> Gauge:
        settings, request = self._settings, self._settings.request
        names, order = self.problem.sample.names, self.fit.order
        return Gauge(
            self.problem.inputs,
            chosen(request.measures),
            order,
            settings.seed,
            dominant=self.fit.dominant,
            sets=request.sets(names) + request.pairs(names, order.tolist()),
            threshold=request.threshold,
            limits=UNLIMITED if settings.distributions.names else plausible_range(self.problem.sample.y),
            by_sampling=settings.sampling.mi_by_sampling,
        )

    def run(self) -> Job[None]:
        """A fit that is continued gets at least one more round."""
        self._settings.request.sets(self.problem.sample.names)  # refuse a misspelt name before any work
        last = max(self._most_rounds(), self.fit.rounds + 1)
        if not self.fit.rounds:
            yield from self._warm_up()
        while self.fit.rounds < last:
            yield from self._round()
            figures = self.fit.coarse_figures()
            self.diagnostics = {key: diagnose(figures[key]) for key in WATCHED}
            self.unsettled = unsettled(figures, self.diagnostics)
            if not self.unsettled.any():
                return

    def _most_rounds(self) -> int:
        sampling = self._settings.sampling
        affordable = 1 + int(np.log2(_MOST_WORK * sampling.effort / (DRAWS * self.problem.thinning * self._runs)))
        return min(sampling.most_rounds, affordable, _SERIES_ROUNDS if self.problem.sample.series else affordable)

    def _warm_up(self) -> Job[None]:
        model, chains = self.problem.model, self.fit.chains
        for _ in range(2):
            work = [chain.warm_up(model, self._runs, self.problem.thinning, _WARM_UP_STEPS) for chain in chains]
            yield from self._follow("warming up", [preparing(), *work], 0, 2 * _WARM_UP_STEPS + DRAWS)
            self._rescue_stragglers(_WARM_UP_STEPS // 2)
        gauge = Gauge(self.problem.inputs, [MEASURES["mi"]], self.fit.order, self._settings.seed)
        figures = [gauge.coarse(model.law(model.draw(chain.state)), [0]) for chain in chains]
        mi, effect = (np.mean([found[key] for found in figures], axis=0) for key in ("mi", EFFECT))
        self.fit.order = np.argsort(-mi - effect, kind="stable")
        self.fit.dominant = tuple(np.flatnonzero(mi > DOMINANT).tolist())

    def _round(self) -> Job[None]:
        """The result rests on this round's draws and, unless a chain had strayed, on those of the round before."""
        fit, model, gauge = self.fit, self.problem.model, self.gauge
        kept = 0 if fit.rounds == 0 or self._rescue_stragglers(DRAWS // 2) else DRAWS

        def measure(number: int, draw: Arrays, step: int) -> Arrays:
            return gauge.coarse(model.law(draw), [number, step])

        sweeps, start = self.problem.thinning * 2**fit.rounds, len(fit.chains[0].traces)
        for chain in fit.chains:
            del chain.draws[: len(chain.draws) - kept]
        work = [c.sample(model, self._runs, sweeps, DRAWS, partial(measure, n)) for n, c in enumerate(fit.chains)]
        stage = f"sampling, round {fit.rounds + 1}"
        yield from self._follow(stage, work, start if fit.rounds else 0, start + DRAWS)
        fit.rounds += 1

    def _rescue_stragglers(self, steps: int) -> bool:
        """Move any chain that is stuck far below the best to where the best is. Its earlier draws no longer count."""
        chains = self.fit.chains
        recent = np.array([[step["Log-likelihood"] for step in chain.traces[-steps:]] for chain in chains])
        means, spread = recent.mean(axis=1), np.median(recent.std(axis=1, ddof=1))
        stragglers = np.flatnonzero(means < means.max() - _STRAGGLER * spread - 2)
        for number in stragglers:
            chains[number].state = chains[means.argmax()].copy().state
        return bool(stragglers.size)

    def _follow(self, stage: str, work: Sequence[Iterator[None]], first: int, last: int) -> Job[None]:
        sample = self.problem.sample
        for _ in interleave(work):
            done = (np.mean([len(chain.traces) for chain in self.fit.chains]) - first) / (last - first)
            name = sample.output.name
            yield Sampled(f"{name}: {stage}", float(done), name, sample.names, self.fit.history())
