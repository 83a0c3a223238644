"""Measures the draws of a fit under a problem's input distribution."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from engine.arrays import Arrays
from engine.fitting.fit import Fit, Sampled
from engine.fitting.problem import Problem
from engine.jobs import Job, Progress, in_parallel
from engine.measures.posterior.correction import Check, chosen_for_checks
from engine.measures.posterior.integration import Integrator
from engine.measures.posterior.resolution import is_quiet
from engine.models.law import Law

_THRIFT = 4
_WIDE_BLOCK = 8  # inputs that follow the runs: points are costly, and most of their measures are replaced


class Measuring:
    """A draw is known by its key: its chain's number, and its step after the warm-up."""

    def __init__(self, problem: Problem, fit: Fit) -> None:
        self.problem, self.fit = problem, fit

    @cached_property
    def integrator(self) -> Integrator:
        integrator = self.problem.integrator(self.fit.order, self.fit.dominant)
        is_wide = len(self.problem.inputs.sampled) > _WIDE_BLOCK
        return replace(integrator, thrift=_THRIFT) if self.is_brief or is_wide else integrator

    @property
    def is_brief(self) -> bool:
        """Whether the fit has so few draws that finer integration would be wasted on them."""
        return False

    def progress(self, stage: str, fraction: float) -> Progress:
        name, inputs = self.problem.sample.output.name, self.problem.sample.names
        return Sampled(f"{name}: {stage}", fraction, name, inputs, self.fit.history())

    def law(self, draw: Arrays, key: Sequence[int]) -> Law:
        return self.fit.law(draw)

    def measure(self, number: int, draw: Arrays, step: int) -> Arrays:
        return self.integrator.coarse(self.law(draw, [number, step]), [number, step])

    def measuring_again(self, last: int) -> list[Iterator[None]]:
        """Give the work of measuring each chain's last draws anew."""
        return [chain.measure_again(last, partial(self.measure, n)) for n, chain in enumerate(self.fit.chains)]

    @property
    def is_quiet(self) -> bool:
        return all(is_quiet(chain.measure_draws[-1]) for chain in self.fit.chains)

    def measuring_finely(self, count: int) -> Job[list[tuple[Check, Arrays]]]:
        """Measure about `count` draws again on many more points, and give their curves too."""
        chains, integrator, kinds = self.fit.chains, self.integrator, self.fit.kinds

        def measure(place: int) -> tuple[Check, Arrays]:
            number, own = divmod(place, kinds.shape[1])
            step = len(chains[number].measure_draws) - kinds.shape[1] + own
            key, coarse = [number, step], chains[number].measure_draws[step]
            fine, curves = integrator.fine(self.law(chains[number].draws[own], key), key, coarse)
            return Check(kinds[number, own], coarse, fine), curves

        found = []
        for each in in_parallel(measure, chosen_for_checks(kinds.ravel(), 0 if self.is_brief else count)):
            found.append(each)
            yield self.progress("refining the measures", 1.0)
        return found
