"""Distances between the output's law and its law within one class of an input (Plischke and Borgonovo 2016).

Each function gives one distance per class: the separation curve. Its mean over the classes is the measure.
Both routes build a `ClassTable`, from the runs or from a posterior draw, and share these formulas.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array


@dataclass(frozen=True, eq=False)
class ClassTable:
    """The output's law over ordered cells, in each class of an input. Leading axes stack several tables."""

    weights: Array  # (..., classes), summing to 1
    cells: Array  # (..., classes, cells), each class's probabilities
    spans: Array  # (..., cells), the length of the output axis that each cell's upper edge stands for
    means: Array  # (..., classes), the output's mean in each class
    variance: Array | float  # (...), of the output

    def average(self, per_class: Array) -> Array:
        return (self.weights * per_class).sum(axis=-1)

    @cached_property
    def marginal(self) -> Array:
        return self.weights[..., None, :].astype(self.cells.dtype) @ self.cells

    @cached_property
    def mean(self) -> Array:
        return self.average(self.means)[..., None]

    @cached_property
    def shift(self) -> Array:
        """Each class's distribution function minus the marginal one, at the cells' upper edges."""
        return np.cumsum(self.cells - self.marginal, axis=-1)


def kullback_leibler(table: ClassTable) -> Array:
    tiny = np.finfo(table.cells.dtype).tiny
    return (table.cells * (np.log(table.cells + tiny) - np.log(table.marginal + tiny))).sum(axis=-1)


def borgonovo(table: ClassTable) -> Array:
    return 0.5 * np.abs(table.cells - table.marginal).sum(axis=-1)


def hellinger(table: ClassTable) -> Array:
    return 1 - np.sqrt(table.cells * table.marginal).sum(axis=-1)


def first_order(table: ClassTable) -> Array:
    return (table.means - table.mean) ** 2 / np.asarray(table.variance)[..., None]


def value_of_information(table: ClassTable) -> Array:
    return np.maximum(table.means, 0) - np.maximum(table.mean, 0)


def kolmogorov_smirnov(table: ClassTable) -> Array:
    return np.abs(table.shift).max(axis=-1)


def kuiper(table: ClassTable) -> Array:
    return table.shift.max(axis=-1) - table.shift.min(axis=-1)


def gini(table: ClassTable) -> Array:
    return (table.shift**2 * table.spans[..., None, :]).sum(axis=-1)


def invariant_gini(table: ClassTable) -> Array:
    return 6 * (table.shift**2 * table.marginal).sum(axis=-1)
