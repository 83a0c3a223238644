"""What both routes weigh besides the measures before they give a verdict, and what they must then say."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.designs.classical import classical_estimates
from engine.designs.idle import idle_inputs
from engine.designs.naming import ONE_AT_A_TIME, design_result
from engine.diagnostics import Diagnostic, note, warning
from engine.estimates import DesignResult, Estimate, InputResult
from engine.measures.ratios import setting_the_count
from engine.measures.structure import Structure
from engine.measures.threshold import Capacity
from engine.measures.verdicts import Evidence, explain, judge
from engine.output import OutputResult
from engine.runs.sample import Sample
from engine.runs.table import Column
from engine.wording import listed

_LARGE = 0.05  # share of the variance in structure that was missed, from which the measures are in doubt


def _label(column: Column) -> dict[str, Any]:
    return {"name": column.name, "unit": column.unit, "description": column.description}


@dataclass(frozen=True, eq=False)
class Grounds:
    """The grounds for verdicts, from the runs that follow the input distribution.

    `asked` is the request's threshold.
    """

    sample: Sample
    asked: float

    @cached_property
    def capacity(self) -> Capacity:
        return Capacity.of(self.sample)

    @property
    def threshold(self) -> float:
        return self.asked * self.capacity.scale

    @cached_property
    def design(self) -> DesignResult:
        return design_result(self.sample.design)

    @cached_property
    def classical(self) -> list[dict[str, Estimate]]:
        if len(self.sample.output.levels) > 2:  # classes have no differences
            return [{} for _ in self.sample.inputs]
        return classical_estimates(self.sample.design, self.sample.y)

    @cached_property
    def idle(self) -> dict[int, int]:
        return idle_inputs(self.sample.design, self.sample.y)

    @cached_property
    def _setting_the_count(self) -> dict[int, float]:
        return setting_the_count(self.sample)

    def input_result(self, j: int, evidence: Evidence, structure: Structure, **found: Any) -> InputResult:
        """Judge an input by a route's evidence and by the runs' own. `found` are the result's other fields."""
        blind = self.design.kind == "one_at_a_time" or self.capacity.too_few_events
        evidence = evidence._replace(idle=j in self.idle, unexplained=j in structure.involved, blind=blind)
        verdict, reason = judge(evidence._replace(sets_count=j in self._setting_the_count))
        if j in self._setting_the_count and (mi := found["measures"]["mi"]).high is not None:
            found["measures"] |= {"mi": mi.model_copy(update={"high": mi.high + self._setting_the_count[j]})}
        partners = evidence.partners if reason == "interaction" else ()
        why = {"reason": reason, "partners": partners, "note": reason and explain(reason, partners)}
        label = _label(self.sample.inputs[j])
        return InputResult(verdict=verdict, classical=self.classical[j], **label, **why, **found)

    def output_result(self, sample: Sample, **found: Any) -> OutputResult:
        """Put together an output's result, from the runs that a route used and what it `found`."""
        return OutputResult(
            **_label(sample.output),
            runs_used=len(sample.y),
            runs_excluded=sample.runs_excluded,
            threshold_scale=self.capacity.scale,
            design=self.design,
            exclusions=sample.exclusions,
            series=sample.series,
            time=sample.time,
            **found,
        )

    def names(self, inputs: Collection[int]) -> tuple[str, ...]:
        return tuple(self.sample.names[j] for j in sorted(inputs))

    def diagnostics(self, structure: Structure, small_effects_add_up: bool) -> Iterator[Diagnostic]:
        yield note("design", self.design.description)
        if self.design.kind == "one_at_a_time":
            yield ONE_AT_A_TIME
        yield from self.capacity.diagnostics(self.asked)
        if structure.size > _LARGE:
            text = (
                f"Part of the output is unexplained, and is not noise: it still varies with "
                f"{listed(self.names(structure.involved))}. Those inputs may matter more than the figures show."
            )
            yield warning("unexplained", text)
        if small_effects_add_up:
            text = "The negligible inputs matter together: each can be fixed, but not all of them at once."
            yield warning("small_effects_add_up", text)
