"""The direct route for one output: every chosen measure with its interval and noise floor, and the verdicts."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from engine.errors import InputError
from engine.jobs import Job, Progress, in_parallel
from engine.measures.catalogue import chosen
from engine.measures.direct import notes, output, verdicts
from engine.measures.direct.design import arrange, require_units
from engine.measures.direct.determinism import fixes_output
from engine.measures.direct.information import Terms
from engine.measures.direct.interval import PERMUTATIONS, UNDEFINED, noise_floor, unbounded, with_floor
from engine.measures.direct.joint import Joint, for_totals
from engine.measures.direct.marginal import Marginal
from engine.measures.direct.paired import PAIRED, paired_estimate
from engine.measures.direct.sets import MOST_SET_RUNS, Sets
from engine.measures.request import Request
from engine.result import Curve, Estimate, InputResult, OutputResult
from engine.runs.sample import Sample

T = TypeVar("T")
R = TypeVar("R")

_STAGES = ("Measuring each input", "Finding the noise floors", "Measuring total effects", "Measuring sets of inputs")
_NO_NOISE, _FAINT_NOISE = 1e-9, 0.01  # shares of the variance; under the second, total effects have no upper limit


def analyse_direct(sample: Sample, request: Request, seed: int) -> Job[OutputResult]:
    """Estimate from the runs alone. The same seed gives the same numbers on any number of cores."""
    yield Progress(_STAGES[0], 0.0)
    return (yield from _Analysis(sample, request, seed).run())


@dataclass(frozen=True)
class _Alone:
    """What one input shows by itself."""

    mi: Terms
    measures: dict[str, Estimate]
    curve: Curve
    tie_pattern: Hashable
    fixes_output: bool


class _Analysis:
    def __init__(self, sample: Sample, request: Request, seed: int) -> None:
        self.sample, self.request, self.seed = sample, request, seed
        self.rng = np.random.default_rng(seed)
        measures = chosen(request.measures)
        self.keys = [measure.key for measure in measures]
        self.design = arrange(sample, self.rng)
        require_units(self.design)
        if not np.ptp(sample.y):
            raise InputError(f"{sample.output.name} is the same in every run. Choose an output that varies.")
        self.sets = Sets(self.design.at_most(MOST_SET_RUNS))
        self.wanted_sets = self.sets.requested(request)
        self.marginal = Marginal(self.design, measures, self.rng)
        self.entropy = output.entropy(self.marginal.nearby, self.rng)

    def run(self) -> Job[OutputResult]:
        indices = range(len(self.sample.inputs))
        alone = yield from self._map(0, self._alone, indices)
        floors = yield from self._floors([found.tie_pattern for found in alone])
        totals = Joint(for_totals(self.design), list(indices))
        replicated = None if self.design.classes_out else output.replicate_noise(self.design)
        noise = UNDEFINED if self.design.classes_out else replicated or output.trend_noise(totals)
        in_all = yield from self._map(2, lambda i, rng: self._total(totals, alone[i], noise, i, rng), indices)
        strengths = [max(alone[i].mi.value, in_all[i][0].value) for i in indices]
        pairs = self.sets.pairs(sorted(indices, key=lambda i: -strengths[i])) if self.request.interactions else []
        sets = yield from self._map(3, self.sets.estimated, self.wanted_sets + pairs)
        ranks = verdicts.rank_probabilities([a.mi for a in alone], [a.fixes_output for a in alone], self.rng)
        inputs = tuple(self._input(i, alone[i], floors[i], *in_all[i], totals, ranks[i].tolist()) for i in indices)
        small = [in_all[i][0] for i in indices if inputs[i].verdict == "negligible"]
        return OutputResult(
            name=self.sample.output.name,
            model="direct",
            runs_used=len(self.sample.y),
            runs_excluded=sum(len(exclusion.runs) for exclusion in self.sample.exclusions),
            converged=True,
            warnings=(*self.sample.warnings, *notes.warnings(self.design, verdicts.add_up(small, self.request.threshold))),
            notes=tuple(notes.facts(self.design, totals.design, self.keys, sets, from_replicates=bool(replicated))),
            inputs=inputs,
            sets=tuple(sets),
            entropy=self.entropy,
            noise_share=noise,
            exclusions=self.sample.exclusions,
            series=self.sample.series,
            time=self.sample.time,
        )

    def _map(self, stage: int, work: Callable[[T, np.random.Generator], R], items: Sequence[T]) -> Job[list[R]]:
        """On every core. Each item has its own random stream, whichever thread takes it."""
        results = []
        streams = (np.random.default_rng([self.seed, stage + 1, place]) for place in range(len(items)))
        for result in in_parallel(lambda task: work(*task), zip(items, streams, strict=True)):
            results.append(result)
            yield Progress(_STAGES[stage], (stage + len(results) / len(items)) / len(_STAGES))
        return results

    def _alone(self, index: int, rng: np.random.Generator) -> _Alone:
        x, category = self.design.x(index), self.design.is_category(index)
        mi, measures = self.marginal.estimates(x, category, rng)
        measures |= {key: paired_estimate(key, self.design, index, rng) for key in PAIRED if key in self.keys}
        curve, pattern = self.marginal.curve(x, category), self.marginal.tie_pattern(x, category)
        return _Alone(mi, measures, curve, pattern, fixes_output(self.marginal.nearby, index))

    def _floors(self, patterns: list[Hashable]) -> Job[list[dict[str, float | None]]]:
        """Per input, from permuting the first input with its pattern of ties among the design points."""

        def permuted(index: int, rng: np.random.Generator) -> dict[str, Estimate]:
            x = rng.permutation(self.design.x(index))
            return self.marginal.estimates(x, self.design.is_category(index), rng)[1]

        examples = sorted({patterns.index(pattern) for pattern in patterns})
        found = yield from self._map(1, permuted, examples * PERMUTATIONS)
        floors = {
            patterns[index]: {
                key: noise_floor([each[key].estimate for each in found[place :: len(examples)]]) for key in found[0]
            }
            for place, index in enumerate(examples)
        }
        return [floors[pattern] for pattern in patterns]

    def _total(
        self, totals: Joint, alone: _Alone, noise: Estimate, index: int, rng: np.random.Generator
    ) -> tuple[Terms, Estimate]:
        terms = alone.mi if len(self.sample.inputs) == 1 else totals.total(index, rng)
        estimate = with_floor(terms.estimate(), totals.total_floor(index, rng) if "total_mi" in self.keys else None)
        noise_free = alone.fixes_output or (noise.high is not None and noise.high < _NO_NOISE)
        continuum = totals.continuous and self.sample.inputs[index].kind == "continuous"
        if not (continuum and verdicts.exceeds(terms, self.request.threshold)):
            return terms, estimate
        if noise_free:
            return terms, unbounded(estimate)
        return terms, estimate.model_copy(update={"high": None}) if (noise.high or 1) < _FAINT_NOISE else estimate

    def _input(
        self,
        index: int,
        alone: _Alone,
        floors: dict[str, float | None],
        total: Terms,
        total_estimate: Estimate,
        totals: Joint,
        ranks: list[float],
    ) -> InputResult:
        measures = alone.measures | {key: with_floor(alone.measures[key], floor) for key, floor in floors.items()}
        partners = [self.sample.names[other] for other in sorted(totals.trend.company(index) - {index})]
        note = verdicts.explanation(alone.mi, total, self.request.threshold, partners)
        if alone.fixes_output:
            measures["mi"] = unbounded(measures["mi"])
            for key in {"delta", "hellinger"} & measures.keys():  # no two densities overlap any more
                measures[key] = measures[key].model_copy(update={"estimate": 1.0, "high": 1.0})
            note = "As far as the runs show, it fixes the output exactly, so its MI is unbounded."
        measures |= {"total_mi": total_estimate, "mi_index": output.index_of(measures["mi"], self.entropy)}
        return InputResult(
            name=self.sample.names[index],
            verdict="influential" if alone.fixes_output else verdicts.verdict(alone.mi, total, self.request.threshold),
            note=note,
            measures={key: measures[key] for key in self.keys},
            rank_probabilities=tuple(ranks),
            curve=alone.curve,
        )
