"""A study: runs, and everything that decides the result. The window, the command line and scripts build the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import ConfigDict, Field, NonNegativeFloat, ValidationError, model_validator

from engine.estimates import DIRECT
from engine.inputs.declared import Declared
from engine.measures.request import Request
from engine.models.catalogue import DEFAULT, MODELS
from engine.models.model import Model
from engine.record import Record, explain
from engine.runs.selection import Selection
from engine.runs.table import Table
from engine.wording import listed


class Sampling(Record):
    chains: int = Field(4, ge=2, le=64, title="Chains", description="Independent chains; they run on separate cores.")
    effort: float = Field(
        1.0, ge=0.05, le=100, title="Effort", description="Multiplies the length of the warm-up and of each round."
    )
    most_rounds: int = Field(
        4,
        ge=1,
        le=10,
        title="Most rounds",
        description="Rounds, each twice as long as the last, go on until the measures converge or this many are done. "
        "Large studies stop sooner.",
    )
    mi_by_sampling: bool = Field(
        False,
        title="MI by predictive sampling",
        description="Apply KSG to 2,000 simulated runs per draw, as the thesis does. It adds about 0.02 nats of noise.",
    )


class WhatIf(Record):
    """A scenario: other laws for some inputs. The rest keep theirs."""

    name: str
    distributions: Declared


class Questions(Record):
    """What to ask of a fit besides the ranking. Changing them needs no new fit.

    Attributes
    ----------
    limits
        Conditions on one output each, such as ``life < 6e5``.
    safe
        A chance. Each limit then gets the ranges of the inputs within which its chance stays below that.
    scenarios
        Each gets the statistics, chances and ranking again.
    options
        Outputs that are the net benefits of the options in a decision. One may be a constant column, or a number.
    costs
        What it would cost to learn an input or a group, by name, in the unit of the net benefits.
    """

    limits: tuple[str, ...] = Field((), max_length=50)
    safe: float | None = Field(None, gt=0, lt=1)
    scenarios: tuple[WhatIf, ...] = Field((), max_length=50)
    options: tuple[str, ...] = Field((), max_length=50)
    costs: dict[str, NonNegativeFloat] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.safe and not self.limits:
            raise ValueError("safe ranges need a limit to be safe from")
        if len(self.options) == 1 or len(set(self.options)) < len(self.options):
            raise ValueError("a decision needs at least two options, each named once")
        if self.costs and not self.options:
            raise ValueError("costs need options to decide among")
        if len({each.name for each in self.scenarios}) < len(self.scenarios):
            raise ValueError("give each scenario a name of its own")
        return self


class Settings(Record):
    """Everything but the runs that decides a result.

    Each model's priors are one more field, under that model's name, such as `thesis`.

    Attributes
    ----------
    selection
        The outputs, inputs and runs to analyse.
    distributions
        The inputs' distributions, where they are not to be recognised from the runs.
    model
        A key of `MODELS`.
    request
        Further measures, groups of inputs, and the threshold of the verdicts.
    questions
        Limits, scenarios and decisions.
    sampling
        How many chains run, and for how long.
    seed
        The same runs, settings and seed give the same numbers.
    """

    model_config = ConfigDict(extra="allow")

    selection: Selection = Field(default_factory=Selection)
    distributions: Declared = Field(default_factory=Declared)
    model: str = DEFAULT
    request: Request = Field(default_factory=Request)
    questions: Questions = Field(default_factory=Questions)
    sampling: Sampling = Field(default_factory=Sampling)
    seed: int = Field(0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _with_priors(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """Keep the chosen model's priors, and others' if they were edited: settings name no model needlessly."""
        fields, chosen = dict(data), dict(data).get("model", DEFAULT)
        if chosen not in list(MODELS):
            raise ValueError(f"model should be {listed(list(map(repr, MODELS)), 99, 'or')}, not {chosen!r}")
        used = [model.name for model in MODELS[chosen].parts]
        for name in dict.fromkeys([*(name for name in fields if name not in cls.model_fields), *used]):
            if name not in MODELS:
                raise ValueError(f"{name} is not a parameter")
            kind = MODELS[name].priors
            try:
                priors = kind.model_validate(fields.pop(name, {}))
            except ValidationError as error:
                raise ValueError(f"{name}.{explain(error)}") from error
            if kind.model_fields and (name in used or priors != kind()):
                fields[name] = priors
        return fields

    def __getattr__(self, name: str) -> Any:
        if name not in MODELS:
            raise AttributeError(name)
        return (self.model_extra or {}).get(name) or MODELS[name].priors()

    @property
    def method(self) -> Model:
        """The declaration of the chosen model."""
        return MODELS[self.model]

    @property
    def priors(self) -> Any:
        """The chosen model's priors, or by name those of its members."""
        return {each.name: getattr(self, each.name) for each in self.method.members} or getattr(self, self.model)

    @property
    def is_direct(self) -> bool:
        return self.model == DIRECT

    def in_force(self) -> Settings:
        """Put back to their defaults the settings that the chosen model ignores."""
        ignored = MODELS.keys() - {each.name for each in self.method.parts} | (
            {"sampling"} if self.is_direct else set()
        )
        return Settings(**{name: value for name, value in self if name not in ignored})


@dataclass(frozen=True, eq=False)
class Study:
    """A table of runs, and the settings with which to analyse it."""

    table: Table
    settings: Settings = field(default_factory=Settings)
