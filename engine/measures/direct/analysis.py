"""The direct route for one output: every chosen measure with its interval and noise floor, and the verdicts."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from engine.errors import InputError
from engine.estimates import DIRECT, Estimate, InputResult
from engine.jobs import Job, Progress, in_parallel
from engine.measures.catalogue import chosen
from engine.measures.direct import notes, output
from engine.measures.direct.evidence import FirstOrderEstimates, Floors, add_up, ranks_of
from engine.measures.direct.first_order import MOST_NEIGHBOUR_RUNS, estimators_for, fixes_output, untied_share
from engine.measures.direct.intervals import (
    PERMUTATIONS,
    UNDEFINED,
    ZERO,
    noise_floor,
    open_without_noise,
    unbounded,
    with_floor,
)
from engine.measures.direct.joint import JointEffects, Sets, Total, coarsely_read, for_totals
from engine.measures.direct.paired import paired_estimate
from engine.measures.direct.panel import arrange, arrange_each, by_block, evenly_spread, require_units
from engine.measures.grounds import Grounds
from engine.measures.request import Request
from engine.measures.verdicts import Evidence
from engine.output import OutputResult
from engine.runs.sample import Sample

_STAGES = ("Measuring each input", "Finding the noise floors", "Measuring total effects", "Measuring sets of inputs")
_NO_NOISE = 1e-9  # share of the variance


def analyse_direct(sample: Sample, request: Request, seed: int) -> Job[OutputResult]:
    """Estimate from the runs alone. The same seed gives the same numbers on any number of cores."""
    yield Progress(_STAGES[0], 0.0)
    return (yield from _Analysis(sample, request, seed).run())


class _Analysis:
    def __init__(self, sample: Sample, request: Request, seed: int) -> None:
        self.grounds, self.request, self.seed = Grounds(sample, request.threshold), request, seed
        self.sample = sample = evenly_spread(sample)
        self.rng = np.random.default_rng(seed)
        self.measures = measures = chosen(request.measures)
        self.keys = [measure.key for measure in measures]
        self.points = arrange(sample, self.rng)
        self.panels = arrange_each(sample, self.rng, self.points)
        require_units(self.panels)
        if not np.ptp(sample.y):
            raise InputError(f"{sample.output.name} is the same in every run. Choose an output that varies.")
        self.sets = Sets(self.points, seed)
        self.wanted_sets = request.sets(sample.names)
        self.marginals = estimators_for(self.panels, measures, self.rng)
        self.entropy = output.entropy(by_block(self.points, self.rng).at_most(MOST_NEIGHBOUR_RUNS), self.rng)
        indices, classes = list(range(len(sample.inputs))), self.points.classes_out
        self.joint = JointEffects(for_totals(self.points), indices)
        self.coarse = JointEffects(coarsely_read(self.joint.panel, self.rng), indices)
        self.structure = self.coarse.structure(self.grounds.threshold)
        self.replicated = None if classes else output.replicate_noise(self.points)
        self.noise = UNDEFINED if classes else self.replicated or output.trend_noise(self.joint)

    def run(self) -> Job[OutputResult]:
        known, threshold = list(self.marginals), self.grounds.threshold
        alone = dict(zip(known, (yield from self._map(0, self._first_order, known)), strict=True))
        floors = yield from self._floors({index: found.tie_pattern for index, found in alone.items()})
        found = yield from self._map(2, lambda index, rng: self._totals(index, alone[index], rng), known)
        totals = dict(zip(known, found, strict=True))
        ranked = sorted(known, key=lambda index: -max(alone[index].mi.value, totals[index][0].terms.value))
        wanted = self.wanted_sets + self.request.pairs(self.sample.names, ranked)
        sets = yield from self._map(3, lambda item, _: self.sets.estimated(item, self.noise), wanted)
        ranks = ranks_of([alone.get(index) for index in range(len(self.panels))], self.rng).tolist()
        inputs = tuple(
            self._input(i, alone[i], floors[i], *totals[i], ranks[i]) if i in alone else self._unknown(i, ranks[i])
            for i in range(len(self.panels))
        )
        small = [totals[index][0].terms for index in known if inputs[index].verdict == "negligible"]
        diagnostics = (
            *self.sample.diagnostics,
            *self.grounds.diagnostics(self.structure, add_up(small, threshold)),
            *notes.on_units([self.panels[index] for index in known]),
            *notes.on_method(self.points, self.measures, sets, from_replicates=bool(self.replicated)),
        )
        return self.grounds.output_result(
            self.sample,
            model=DIRECT,
            converged=True,
            diagnostics=diagnostics,
            inputs=inputs,
            sets=tuple(sets),
            entropy=self.entropy,
            noise_share=self.noise,
            unexplained=() if self.replicated else self.grounds.names(self.structure.involved),
        )

    def _map[T, R](self, stage: int, work: Callable[[T, np.random.Generator], R], items: Sequence[T]) -> Job[list[R]]:
        """Map `work` over the items on every core. Each item has its own random stream, whichever thread takes it."""
        results = []
        streams = (np.random.default_rng([self.seed, stage + 1, place]) for place in range(len(items)))
        for result in in_parallel(lambda task: work(*task), zip(items, streams, strict=True)):
            results.append(result)
            yield Progress(_STAGES[stage], (stage + len(results) / len(items)) / len(_STAGES))
        return results

    def _first_order(self, index: int, rng: np.random.Generator) -> FirstOrderEstimates:
        panel, marginal = self.panels[index], self.marginals[index]
        x, category = panel.x(index), panel.is_category(index)
        mi, measures = marginal.estimates(x, category, rng)
        measures |= {each.key: paired_estimate(each, panel, index, rng) for each in self.measures if each.paired}
        curve, pattern, nearby = marginal.curve(x, category), marginal.tie_pattern(x, category), marginal.nearby
        return FirstOrderEstimates(mi, measures, curve, pattern, fixes_output(nearby, index), untied_share(nearby))

    def _floors(self, patterns: dict[int, Hashable]) -> Job[dict[int, Floors]]:
        """Find each input's noise floors, by permuting the units of one input with its pattern of ties."""

        def permuted(index: int, rng: np.random.Generator) -> dict[str, Estimate]:
            x = rng.permutation(self.panels[index].x(index), axis=1)
            return self.marginals[index].estimates(x, self.panels[index].is_category(index), rng)[1]

        examples = {pattern: index for index, pattern in reversed(patterns.items())}
        found = yield from self._map(1, permuted, list(examples.values()) * PERMUTATIONS)
        floors = {
            pattern: {
                key: noise_floor([each[key].estimate for each in found[place :: len(examples)]]) for key in found[0]
            }
            for place, pattern in enumerate(examples)
        }
        return {index: floors[pattern] for index, pattern in patterns.items()}

    def _totals(
        self, index: int, alone: FirstOrderEstimates, rng: np.random.Generator
    ) -> tuple[Total, dict[str, Estimate]]:
        """The overall effect, on which the verdict rests, and the estimates of the total effects that are wanted."""
        overall = self.coarse.total(index, rng)
        estimates = {"overall_mi": with_floor(overall.terms.estimate(), 1.645 * overall.terms.error)}
        if "total_mi" in self.keys:
            estimates["total_mi"] = self._total(index, alone, rng)
        return overall, estimates

    def _total(self, index: int, alone: FirstOrderEstimates, rng: np.random.Generator) -> Estimate:
        terms = alone.mi if len(self.sample.inputs) == 1 else self.joint.total(index, rng).terms
        estimate = with_floor(terms.estimate(), self.joint.total_floor(index, rng))
        noise_free = alone.fixes_output or (self.noise.high is not None and self.noise.high < _NO_NOISE)
        continuum = self.joint.continuous and self.sample.inputs[index].kind == "continuous"
        infinite = noise_free and continuum and terms.exceeds(self.grounds.threshold)
        return unbounded(estimate) if infinite else open_without_noise(estimate, self.noise)

    def _input(
        self,
        index: int,
        alone: FirstOrderEstimates,
        floors: Floors,
        overall: Total,
        totals: dict[str, Estimate],
        ranks: list[float],
    ) -> InputResult:
        measures = alone.with_floors(floors) | totals
        measures["mi_index"] = output.index_of(measures["mi"], self.entropy)
        evidence = alone.evidence(overall, self.grounds.threshold, self.sample.names)
        measures = {key: measures[key] for key in self.keys}
        if index in self.grounds.idle:  # the design shows more than any estimator can
            evidence = Evidence(matters=False)
            measures = {key: UNDEFINED if found.low is None else ZERO for key, found in measures.items()}
        return self.grounds.input_result(
            index, evidence, self.structure, measures=measures, rank_probabilities=ranks, curve=alone.curve
        )

    def _unknown(self, index: int, ranks: list[float]) -> InputResult:
        evidence, measures = Evidence(matters=None, too_few_draws=True), dict.fromkeys(self.keys, UNDEFINED)
        return self.grounds.input_result(index, evidence, self.structure, measures=measures, rank_probabilities=ranks)
