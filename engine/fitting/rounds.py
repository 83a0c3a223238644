"""The schedule of a fit: a warm-up, then rounds of doubling length until the measures converge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.arrays import Array, Arrays
from engine.fitting.chain import Chain
from engine.fitting.convergence import Convergence, diagnose, preparing, unsettled
from engine.fitting.fit import DRAWS, Fit
from engine.fitting.measuring import Measuring
from engine.fitting.problem import Problem
from engine.fitting.residuals import hints_from
from engine.fitting.validation import can_resume
from engine.fitting.weighing import weighing
from engine.jobs import Job, interleave
from engine.measures.catalogue import HEADLINE, MEASURES
from engine.measures.posterior.correction import by_kind, ratios
from engine.measures.posterior.integration import CELL_ERRORS, OVERALL
from engine.measures.posterior.resolution import DOMINANT
from engine.models.law import Law
from engine.models.sampler import Clustering, MarkovSampler
from engine.models.stack.sampler import Stack

_WARM_UP_STEPS, _MOST_STAGES = 12, 6  # in each stage of the warm-up
_SERIES_ROUNDS = 2  # a time series has many steps to get through
_MOST_WORK = 12e6  # runs × sweeps of one chain in one round; a longer round waits for the user to ask
_STRAGGLER = 4.0  # standard deviations of the log-likelihood


class Rounds(Measuring):
    """Samples one output's posterior. An `earlier` fit goes on from its checkpoint, or else new chains outrun it.

    Without `longer`, its draws are only measured again.
    """

    def __init__(self, problem: Problem, earlier: Fit | None = None, longer: bool = True) -> None:
        self._settings, self._runs = problem.settings, len(problem.sample.y)
        self._sampler, self._least_rounds = problem.sampler, earlier.rounds + longer if earlier else 1
        self.started_anew = bool(earlier and not can_resume(earlier, self._sampler))
        dictionary = self._sampler.describe()
        if earlier and not self.started_anew:
            fit = replace(earlier, chains=[chain.copy() for chain in earlier.chains], dictionary=dictionary)
        else:
            streams = np.random.default_rng(self._settings.seed).spawn(self._settings.sampling.chains)
            order = np.arange(len(problem.sample.inputs))
            fit = Fit(self._settings.method, [Chain(rng) for rng in streams], order, dictionary)
        super().__init__(problem, fit)
        self.convergence: dict[str, Convergence] = {}
        self.unsettled: Array = np.zeros(len(problem.sample.inputs), bool)

    @property
    def thinning(self) -> int:
        return self.problem.thinning(self._sampler)

    def run(self) -> Job[None]:
        self._settings.request.sets(self.problem.sample.names)  # refuse a misspelt name before any work
        if self.fit.rounds == self._least_rounds:
            yield from self._measure_again(2 * DRAWS)
            yield from self._judging()
        else:
            yield from self._sampling()
        self.fit = replace(self.fit, dictionary=self._sampler.describe(self.fit.draws), clusterings=self._clusterings())

    def _sampling(self) -> Job[None]:
        yield from self._measure_again(DRAWS) if self.fit.rounds else self._begin()
        while self.fit.rounds < self._least_rounds or (self.unsettled.any() and self.fit.rounds < self._most_rounds()):
            yield from self._round()
            yield from self._judging()

    def _judging(self) -> Job[None]:
        if isinstance(self._sampler, MarkovSampler):
            self._judge(measured := self.fit.coarse_measures())
            if self.unsettled.any() and self.is_quiet:
                yield from self._judge_as_reported(measured)

    def _clusterings(self) -> tuple[Clustering, ...]:
        if not isinstance(self._sampler, MarkovSampler):
            return ()
        return tuple(filter(None, (self._sampler.clustering(chain.state) for chain in self.fit.chains)))

    def _judge(self, measured: Arrays, errors: Arrays | None = None) -> None:
        self.convergence = {key: diagnose(measured[key]) for key in HEADLINE}
        self.unsettled = unsettled(measured, self.convergence, self.problem.grounds.capacity.scale, errors)

    def _judge_as_reported(self, measured: Arrays) -> Job[None]:
        """Judge the corrected measures: without noise the coarse rule inflates weak inputs, and their differences."""
        checks = [check for check, _ in (yield from self.measuring_finely(2))]

        def scaled(key: str, draws: Array, coarse: Arrays, fine: Arrays) -> Array:
            return draws * ratios(draws, coarse[key].mean(axis=0), fine[key].mean(axis=0))[0]

        errors = {key: np.mean([check.fine[name] for check in checks], axis=0) for key, name in CELL_ERRORS.items()}
        self._judge(by_kind(scaled, {key: measured[key] for key in HEADLINE}, self.fit.kinds, checks), errors)

    def _most_rounds(self) -> int:
        sampling = self._settings.sampling
        affordable = 1 + int(np.log2(_MOST_WORK * sampling.effort / (DRAWS * self.thinning * self._runs)))
        return min(sampling.most_rounds, affordable, _SERIES_ROUNDS if self.problem.sample.series else affordable)

    def _begin(self) -> Job[None]:
        """Warm up any Markov chains, and find which inputs need the best of the integration."""
        if isinstance(self._sampler, Stack):
            self._sampler, tried = yield from weighing(self.problem, self._sampler, self.fit.law)
            count = len(self.fit.chains)
            work = [chain.start_from(self._sampler, tried[n::count]) for n, chain in enumerate(self.fit.chains)]
            yield from self._follow("warming up", work, 0, DRAWS)
        if isinstance(self._sampler, MarkovSampler):
            yield from self._warm_up(self._sampler)
        self._order_inputs()

    def _order_inputs(self) -> None:
        integrator = self.problem.plain_integrator([MEASURES["mi"], MEASURES[OVERALL]], self.fit.order)
        measured = [integrator.coarse(law, [0]) for law in self._present_laws()]
        mi, overall = (np.mean([found[key] for found in measured], axis=0) for key in ("mi", OVERALL))
        self.fit.order = np.argsort(-mi - overall, kind="stable")
        self.fit.dominant = tuple(np.flatnonzero(mi > DOMINANT).tolist())

    def _warm_up(self, sampler: MarkovSampler) -> Job[None]:
        """Run stages until one ends with no chain lagging, so that none is a fresh copy of another when draws begin."""
        yield from self._follow("warming up", [sampler.preparing()], 0, DRAWS)
        for stage in range(_MOST_STAGES):
            work = [chain.warm_up(sampler, self._runs, self.thinning, _WARM_UP_STEPS) for chain in self.fit.chains]
            yield from self._follow("warming up", [preparing(), *work], 0, max(stage + 1, 2) * _WARM_UP_STEPS + DRAWS)
            moved = stage < _MOST_STAGES - 1 and self._rescue_stragglers(sampler)
            if stage == 0:
                yield from self._pursue_structure(sampler)
            elif not moved:
                break

    def _present_laws(self) -> list[Law]:
        return [self.fit.law(chain.draw(self._sampler)) for chain in self.fit.chains]

    def _pursue_structure(self, sampler: MarkovSampler) -> Job[None]:
        """Let each chain search among the inputs with which the residuals still vary."""
        if hints := hints_from(self._present_laws(), self.problem):
            work = [chain.pursue(sampler, hints) for chain in self.fit.chains]
            yield from self._follow("looking closer", work, 0, 2 * _WARM_UP_STEPS + DRAWS)

    def _rescue_stragglers(self, sampler: MarkovSampler) -> bool:
        """Move any chain that is stuck far below the best, or apart from it, to where the best is."""
        chains = self.fit.chains
        recent = np.array([[step["Log-likelihood"] for step in c.traces[-_WARM_UP_STEPS // 2 :]] for c in chains])
        means, spread = recent.mean(axis=1), np.median(recent.std(axis=1, ddof=1))
        is_stuck = means < means.max() - _STRAGGLER * spread - 2
        for name in (name for name in chains[0].traces[-1] if name.startswith(sampler.sticky)):
            visited = np.array([[step[name] for step in chain.traces[-_WARM_UP_STEPS:]] for chain in chains])
            low, high = visited[means.argmax()].min(), visited[means.argmax()].max()
            is_stuck |= (visited.max(axis=1) < low) | (high < visited.min(axis=1))
        stragglers = np.flatnonzero(is_stuck)
        for number in stragglers:
            chains[number].state = chains[means.argmax()].copy().state
        self.fit.restarts += len(stragglers)
        return bool(stragglers.size)

    def _measure_again(self, last: int) -> Job[None]:
        """Measure the draws that are kept, since a stored fit may have measured them another way."""
        start = len(self.fit.chains[0].traces)
        yield from self._follow("resuming", self.measuring_again(last), start, start + DRAWS)

    def _round(self) -> Job[None]:
        """Sample a round. The result rests on this round's draws and on those of the round before."""
        fit, sampler = self.fit, self._sampler
        sweeps, start = self.thinning * 2**fit.rounds, len(fit.chains[0].traces)
        for chain in fit.chains:
            del chain.draws[:-DRAWS]
        work = [
            c.sample(sampler, self._runs, sweeps, DRAWS, partial(self.measure, n)) for n, c in enumerate(fit.chains)
        ]
        stage = f"sampling, round {fit.rounds + 1}"
        yield from self._follow(stage, work, start if fit.rounds else 0, start + DRAWS)
        fit.rounds += 1

    def _follow(self, stage: str, work: Sequence[Iterator[None]], first: int, last: int) -> Job[None]:
        for _ in interleave(work):
            done = (np.mean([len(chain.traces) for chain in self.fit.chains]) - first) / (last - first)
            yield self.progress(stage, float(done))
