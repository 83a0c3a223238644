"""One output's runs and settings, with its sampler and the input distribution that its measures refer to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine.arrays import Array
from engine.estimates import Estimate
from engine.inputs.distribution import InputDistribution, input_distribution
from engine.measures.catalogue import Measure, chosen
from engine.measures.grounds import Grounds
from engine.measures.posterior.grid import outermost
from engine.measures.posterior.integration import Integrator
from engine.measures.request import Request
from engine.models.sampler import MarkovSampler, Sampler
from engine.runs.sample import Sample
from engine.study import Settings


@dataclass(frozen=True, eq=False)
class Problem:
    sample: Sample
    settings: Settings
    supposed: InputDistribution | None = None  # in place of the distribution that the settings give

    @cached_property
    def inputs(self) -> InputDistribution:
        return self.supposed or input_distribution(self.sample, self.settings.distributions)

    @cached_property
    def grounds(self) -> Grounds:
        return Grounds(self.sample.representative, self.settings.request.threshold)

    @cached_property
    def sampler(self) -> Sampler:
        build = self.settings.method.sampler
        assert build
        return build(self.sample, self.settings.priors, self.inputs)

    @cached_property
    def direct_mi(self) -> tuple[Estimate, ...]:
        """A quick estimate that needs no model."""
        from engine.measures.direct.first_order import quick_mi

        return quick_mi(self.sample.representative, self.settings.seed)

    def beside(self, sample: Sample) -> Problem:
        """Make the problem of another output. At the same runs, it has the same input distribution."""
        is_shared = sample.design is self.sample.design and not self.settings.is_direct
        return Problem(sample, self.settings, self.inputs if is_shared else None)

    def under(self, inputs: InputDistribution) -> Problem:
        """Make the problem of the default measures under another input distribution."""
        request = Request(threshold=self.settings.request.threshold)
        return Problem(self.sample, self.settings.model_copy(update={"request": request}), inputs)

    def thinning(self, sampler: Sampler, most_effort: float = float("inf")) -> int:
        """Count the sweeps between a fit's first draws. Small studies can afford more, and their posteriors need it."""
        effort = min(max(12_000 / len(self.sample.y), 4), 40) * min(self.settings.sampling.effort, most_effort)
        return sampler.sweeps_for(effort) if isinstance(sampler, MarkovSampler) else 1

    def integrator(self, order: Array, dominant: Sequence[int]) -> Integrator:
        """Set up the integration of everything that is asked for, given which inputs matter most."""
        request, names = self.settings.request, self.sample.names
        return replace(
            self.plain_integrator(chosen(request.measures), order),
            dominant=dominant,
            sets=request.sets(names) + request.pairs(names, order.tolist()),
            extremes=outermost(self.sample.y) if self.inputs.as_run else None,
            by_sampling=self.settings.sampling.mi_by_sampling,
        )

    def plain_integrator(self, measures: Sequence[Measure], order: Array) -> Integrator:
        return Integrator(self.inputs, measures, order, self.settings.seed, rarity=self.grounds.capacity.rarity)
