"""Everything that an analysis finds about one output."""

from typing import Any

from pydantic import computed_field, model_validator

from engine.answers import Distribution, Fixable, LimitResult, ScenarioResult, Statistics
from engine.diagnostics import Diagnostic, texts
from engine.estimates import DIRECT, Checks, DesignResult, Estimate, Exclusion, InputResult, SetResult
from engine.record import Record


class OutputResult(Record):
    """What was found about one output, or one step of a time series.

    Attributes
    ----------
    model
        The key in `MODELS` of the model or route that measured it.
    threshold_scale
        The share of the request's threshold that the verdicts use: less than 1 for a rare event.
    diagnostics
        Warnings and notes, gravest first.
    inputs, sets
        What was found about each input, and about the groups, interactions and conditionals that were asked for.
    statistics, distribution
        What the output is: its mean, spread and quantiles, and its curves. Unordered classes have none.
    fixable
        The inputs that can be fixed together, if a model was fitted.
    limits, scenarios
        The answers to the settings' `questions`.
    entropy
        In nats, with the output in its own units.
    noise_share
        The share of the variance that is left when every input is known.
    unexplained
        The inputs along which that remainder has structure, so that it is not just noise.
    checks
        The evidence on whether the fitted model can be trusted, if there is one.
    exclusions
        The runs that were left out, by reason.
    series, time
        The time series that the output is a step of, if any, and its time.
    """

    name: str
    unit: str = ""
    description: str = ""
    model: str
    runs_used: int
    runs_excluded: int
    converged: bool
    threshold_scale: float = 1.0  # the verdicts use this share of the request's threshold, less for a rare event
    design: DesignResult | None = None
    diagnostics: tuple[Diagnostic, ...] = ()  # gravest first
    inputs: tuple[InputResult, ...]
    sets: tuple[SetResult, ...] = ()
    statistics: Statistics | None = None
    distribution: Distribution | None = None
    fixable: Fixable | None = None
    limits: tuple[LimitResult, ...] = ()
    scenarios: tuple[ScenarioResult, ...] = ()
    entropy: Estimate | None = None  # nats, in the output's own units
    noise_share: Estimate | None = None  # share of the variance left when every input is known
    unexplained: tuple[str, ...] = ()  # inputs along which that remainder has structure, so that it is not just noise
    checks: Checks | None = None
    exclusions: tuple[Exclusion, ...] = ()
    series: str | None = None
    time: float | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def warnings(self) -> tuple[str, ...]:
        """The texts of the diagnostics that are reasons for doubt."""
        return texts(self.diagnostics, "warning")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def notes(self) -> tuple[str, ...]:
        """The texts of the diagnostics that are facts about the data and the method."""
        return texts(self.diagnostics, "note")

    @model_validator(mode="before")
    @classmethod
    def _without_texts(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Read back JSON, in which the diagnostics' texts are repeated."""
        repeated = cls.model_computed_fields if "diagnostics" in data else ()
        return {name: value for name, value in dict(data).items() if name not in repeated}

    @property
    def is_direct(self) -> bool:
        return self.model == DIRECT

    def diagnosed(self, *codes: str) -> list[Diagnostic]:
        """Find the diagnostics that have any of these codes."""
        return [each for each in self.diagnostics if each.code in codes]
