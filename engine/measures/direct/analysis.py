"""The direct route for one output: every chosen measure with its interval and noise floor, and the verdicts."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np

from engine.errors import InputError
from engine.jobs import Job, Progress, in_parallel
from engine.measures.catalogue import chosen
from engine.measures.direct import notes, output, verdicts
from engine.measures.direct.design import arrange, require_units
from engine.measures.direct.determinism import fixes_output, untied_share
from engine.measures.direct.findings import Alone, Floors
from engine.measures.direct.interval import (
    PERMUTATIONS,
    UNDEFINED,
    noise_floor,
    open_without_noise,
    unbounded,
    with_floor,
)
from engine.measures.direct.joint import JointEffects, Total, for_totals
from engine.measures.direct.marginal import Marginal
from engine.measures.direct.paired import PAIRED, paired_estimate
from engine.measures.direct.sets import Sets
from engine.measures.request import Request
from engine.result import Estimate, InputResult, OutputResult
from engine.runs.sample import Sample

T = TypeVar("T")
R = TypeVar("R")

_STAGES = ("Measuring each input", "Finding the noise floors", "Measuring total effects", "Measuring sets of inputs")
_NO_NOISE = 1e-9  # share of the variance


def analyse_direct(sample: Sample, request: Request, seed: int) -> Job[OutputResult]:
    """Estimate from the runs alone. The same seed gives the same numbers on any number of cores."""
    yield Progress(_STAGES[0], 0.0)
    return (yield from _Analysis(sample, request, seed).run())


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
        self.sets = Sets(self.design, seed)
        self.wanted_sets = request.sets(sample.names)
        self.marginal = Marginal(self.design, measures, self.rng)
        self.entropy = output.entropy(self.marginal.nearby, self.rng)
        self.untied = untied_share(self.marginal.nearby)
        self.joint = JointEffects(for_totals(self.design), list(range(len(sample.inputs))))
        self.replicated = None if self.design.classes_out else output.replicate_noise(self.design)
        self.noise = UNDEFINED if self.design.classes_out else self.replicated or output.trend_noise(self.joint)

    def run(self) -> Job[OutputResult]:
        indices = range(len(self.sample.inputs))
        alone = yield from self._map(0, self._alone, indices)
        floors = yield from self._floors([found.tie_pattern for found in alone])
        totals = yield from self._map(2, lambda index, rng: self._total(index, alone[index], rng), indices)
        ranked = sorted(indices, key=lambda index: -max(alone[index].mi.value, totals[index][0].terms.value))
        wanted = self.wanted_sets + self.request.pairs(self.sample.names, ranked)
        sets = yield from self._map(3, lambda item, _: self.sets.estimated(item, self.noise), wanted)
        ranks = verdicts.ranks([found.mi for found in alone], [found.fixes_output for found in alone], self.rng)
        inputs = tuple(self._input(i, alone[i], floors[i], *totals[i], ranks[i].tolist()) for i in indices)
        small = [totals[index][0].terms for index in indices if inputs[index].verdict == "negligible"]
        doubts = notes.warnings(self.design, verdicts.add_up(small, self.request.threshold))
        return OutputResult(
            name=self.sample.output.name,
            model="direct",
            runs_used=len(self.sample.y),
            runs_excluded=self.sample.runs_excluded,
            converged=True,
            warnings=(*self.sample.warnings, *doubts),
            notes=tuple(notes.facts(self.design, self.keys, sets, from_replicates=bool(self.replicated))),
            inputs=inputs,
            sets=tuple(sets),
            entropy=self.entropy,
            noise_share=self.noise,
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

    def _alone(self, index: int, rng: np.random.Generator) -> Alone:
        x, category = self.design.x(index), self.design.is_category(index)
        mi, measures = self.marginal.estimates(x, category, rng)
        measures |= {key: paired_estimate(key, self.design, index, rng) for key in PAIRED if key in self.keys}
        curve, pattern = self.marginal.curve(x, category), self.marginal.tie_pattern(x, category)
        return Alone(mi, measures, curve, pattern, fixes_output(self.marginal.nearby, index), self.untied)

    def _floors(self, patterns: list[Hashable]) -> Job[list[Floors]]:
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

    def _total(self, index: int, alone: Alone, rng: np.random.Generator) -> tuple[Total, Estimate]:
        total = Total(alone.mi, [], False) if len(self.sample.inputs) == 1 else self.joint.total(index, rng)
        floor = self.joint.total_floor(index, rng) if "total_mi" in self.keys else None
        estimate = with_floor(total.terms.estimate(), floor)
        noise_free = alone.fixes_output or (self.noise.high is not None and self.noise.high < _NO_NOISE)
        continuum = self.joint.continuous and self.sample.inputs[index].kind == "continuous"
        infinite = noise_free and continuum and verdicts.exceeds(total.terms, self.request.threshold)
        return total, unbounded(estimate) if infinite else open_without_noise(estimate, self.noise)

    def _input(
        self, index: int, alone: Alone, floors: Floors, total: Total, total_mi: Estimate, ranks: list[float]
    ) -> InputResult:
        measures = alone.with_floors(floors)
        measures |= {"total_mi": total_mi, "mi_index": output.index_of(measures["mi"], self.entropy)}
        verdict, note = alone.judged(total, self.request.threshold, self.sample.names)
        return InputResult(
            name=self.sample.names[index],
            verdict=verdict,
            note=note,
            measures={key: measures[key] for key in self.keys},
            rank_probabilities=tuple(ranks),
            curve=alone.curve,
        )
