"""The base of everything that is stored as JSON or TOML."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable, validated, compared by value, and strict about unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)
