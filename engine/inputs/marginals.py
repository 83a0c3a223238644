"""The law of one input. Every family is a record whose fields are its parameters."""

from typing import Annotated, TypeAlias, get_args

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

_Any: TypeAlias = (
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
Marginal: TypeAlias = Annotated[_Any, Field(discriminator="family")]

FAMILIES: dict[str, type[_Any]] = {law.model_fields["family"].default: law for law in get_args(_Any)}
"""Each family by name. `FAMILIES[name].parameters()` lists what an editor must ask for."""
