"""The runs arranged as independent units, so that resampling and permuting keep replicates together."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.runs.sample import Sample

FEWEST_UNITS = 12
FEW_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Design:
    """`runs` has one column per unit, in random order, and one row per layer. A layer holds one run of every unit.

    A unit is a design point. Within a layer the runs are independent, and any leading units are a random subsample.
    """

    sample: Sample
    runs: Array

    @property
    def units(self) -> int:
        return self.runs.shape[1]

    @property
    def y(self) -> Array:
        """Shape (layers, units)."""
        return self.sample.y[self.runs]

    @property
    def classes_out(self) -> bool:
        """Whether the output's values have no order. Two classes always have one."""
        return self.sample.output.kind == "category" and len(self.sample.output.levels) > 2

    def x(self, index: int) -> Array:
        """One input, of shape (units,)."""
        return self.sample.inputs[index].values[self.runs[0]]

    def is_category(self, index: int) -> bool:
        return self.sample.inputs[index].kind == "category"

    @property
    def runs_used(self) -> int:
        return int(np.count_nonzero(np.bincount(self.runs.ravel())))

    def at_most(self, runs: int, layers: int = 10) -> "Design":
        """A subsample that gives up replicates before it gives up units."""
        return Design(self.sample, self.runs[: max(1, min(layers, runs // self.units)), :runs])


def arrange(sample: Sample, rng: np.random.Generator) -> Design:
    """Units with fewer replicates than there are layers repeat theirs, so every design point weighs the same."""
    shuffled = rng.permutation(len(sample.y))
    counts = np.bincount(sample.points)
    counts = counts[counts > 0]
    if counts.max(initial=1) == 1 or _runs_are_independent(sample, counts):
        return Design(sample, shuffled[None])
    by_point = shuffled[np.argsort(sample.points[shuffled], kind="stable")]
    layers = np.arange(min(counts.max(), 2 * len(shuffled) // len(counts)))[:, None]
    runs = by_point[np.cumsum(counts) - counts + layers % counts]
    return Design(sample, runs[:, rng.permutation(len(counts))])


def require_units(design: Design) -> None:
    if design.units < FEWEST_UNITS:
        what = "runs" if len(design.runs) == 1 else "different input points"
        raise InputError(
            f"{design.sample.output.name} has {design.units} usable {what}. "
            f"Direct estimates need at least {FEWEST_UNITS}, and 100 or more to say much."
        )


def _runs_are_independent(sample: Sample, counts: Array) -> bool:
    """Whether the points are the whole input space, or few-level inputs merely coincide: then no point was chosen."""
    one_each = np.unique(sample.points, return_index=True)[1]
    levels: list[int] = []
    for column in sample.inputs:
        levels.append(len(np.unique(column.values[one_each])))
        if max(levels) > FEW_LEVELS and math.prod(levels) > len(counts):
            return False
    return math.prod(levels) == len(counts) or bool(np.mean(counts == 1) > 0.1)
