"""The runs that can be used for one output: what every model and estimator starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.runs.table import Column, Exclusion

__all__ = ["Exclusion", "Sample"]


@dataclass(frozen=True, eq=False)
class Sample:
    """Finite values only. `points` numbers each run's design point from 0; replicates share a number."""

    inputs: tuple[Column, ...]
    output: Column
    points: Array
    exclusions: tuple[Exclusion, ...] = ()
    warnings: tuple[str, ...] = ()
    time: float | None = None  # the output's place in a time series
    series: str | None = None  # the name of that series

    @cached_property
    def x(self) -> Array:
        """Shape (runs, inputs)."""
        return np.column_stack([column.values for column in self.inputs])

    @property
    def y(self) -> Array:
        return self.output.values

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.inputs)
