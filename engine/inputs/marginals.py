"""The law of one input. Every family is a record whose fields are its parameters."""

from typing import Annotated, get_args

from pydantic import Field

from engine.inputs.families import (
    Beta,
    Exponential,
    Gamma,
    Gumbel,
    LogNormal,
    LogUniform,
    Normal,
    Triangular,
    Uniform,
    Weibull,
)
from engine.inputs.tabulated import Categorical, Discrete, Empirical

type _Any = (
    Uniform
    | LogUniform
    | Normal
    | LogNormal
    | Triangular
    | Beta
    | Gamma
    | Weibull
    | Gumbel
    | Exponential
    | Discrete
    | Categorical
    | Empirical
)
type Marginal = Annotated[_Any, Field(discriminator="family")]

FAMILIES: dict[str, type[_Any]] = {law.model_fields["family"].default: law for law in get_args(_Any.__value__)}
"""Each family by name. `FAMILIES[name].parameters()` lists what an editor must ask for."""
