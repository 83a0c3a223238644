"""The distinct points of a design, and the patterns that their values show."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.designs.copies import BEYOND_CHANCE, FEW_LEVELS, gap_contrasts, stepped_blocks
from engine.designs.labels import crossed, first_rows, group_count, labelled, matching
from engine.designs.steps import Steps, find_steps, hashed, steps_by_chance

_DISTINCT = 0.7  # of an input's values; with more, no copies are sought
_SPACING = 4  # values to a gap; `gap_contrasts` then average 0.27 for random draws, and under 0.12 for even ones
_NEARLY_ALL = 0.8  # of the combinations, since runs fail
_CLUSTERING = 100  # times as many equal rows as independent inputs give, which rounded dependent ones may reach


@dataclass(frozen=True, eq=False)
class Points:
    """The distinct points of some runs, in order of first appearance. Everything is worked out on first use."""

    x: Array  # (runs, inputs)
    labels: Array  # of each row's point

    @classmethod
    def of(cls, x: Array) -> Points:
        return cls(x, labelled(np.sum(hashed([labelled(values) for values in x.T]), axis=0)))

    @cached_property
    def rows(self) -> Array:
        """Each point's first row."""
        return first_rows(self.labels)

    @cached_property
    def places(self) -> Array:
        """Each row's place among the points."""
        places = np.empty(group_count(self.labels), int)
        places[self.labels[self.rows]] = np.arange(len(self.rows))
        return places[self.labels]

    @cached_property
    def values(self) -> list[Array]:
        return list((self.x if len(self.rows) == len(self.x) else self.x[self.rows]).T)

    @cached_property
    def codes(self) -> dict[int, Array]:
        """Labels of the values, for the inputs that repeat many of them."""
        tied = (j for j, count in enumerate(self.levels) if count < _DISTINCT * len(self.rows))
        return {j: labelled(self.values[j]) for j in tied}

    @cached_property
    def tied(self) -> list[Array]:
        """The labels in `codes`, if there are several inputs and every one has them."""
        return list(self.codes.values()) if len(self.codes) == len(self.values) > 1 else []

    @cached_property
    def levels(self) -> list[int]:
        return [len(np.unique(values)) for values in self.values]

    @cached_property
    def steps(self) -> Steps | None:
        return find_steps(self.tied) if self.tied else None

    @cached_property
    def stepped(self) -> Array | None:
        """Each point's block, if points were plainly made by changing one input of another point."""
        return self.steps and stepped_blocks(self.tied, self.steps, BEYOND_CHANCE * steps_by_chance(self.tied))

    @cached_property
    def base(self) -> Array | None:
        """The point from which the inputs were varied one at a time, if they were."""
        at_mode = [labels == np.bincount(labels).argmax() for labels in self.tied]
        if not at_mode or np.mean(np.sum(at_mode, axis=0) >= len(at_mode) - 1) < 0.9:
            return None
        return np.array([values[mode.argmax()] for values, mode in zip(self.values, at_mode, strict=True)])

    @cached_property
    def uneven(self) -> bool:
        """Whether points recur, in numbers too unequal for a plan with a few failed runs."""
        sizes = np.bincount(self.places)
        return bool(sizes.var() > 0.25 * (sizes.mean() - 1) > 0)

    @cached_property
    def may_coincide(self) -> bool:
        """Whether equal rows look like chance and not replicates: they stand apart, and their values are common."""
        if not self.uneven or np.count_nonzero(np.diff(self.labels) == 0) > 0.9 * (len(self.x) - len(self.rows)):
            return False
        if max(self.levels) <= FEW_LEVELS:
            return True
        chance = np.prod([matching(labels[self.places]) for labels in self.tied])
        return bool(self.tied and matching(self.places) < _CLUSTERING * chance)

    @cached_property
    def factorial(self) -> bool:
        """Whether nearly every combination of levels occurs, or every two inputs' levels meet equally often."""
        if not self.tied:
            return len(self.values) == 1 and len(self.rows) <= max(FEW_LEVELS, len(self.x) / 2)
        if math.prod(self.levels) <= len(self.rows) / _NEARLY_ALL:
            return True
        meetings = (np.bincount(a * group_count(b) + b) for j, a in enumerate(self.tied) for b in self.tied[:j])
        return max(self.levels) <= FEW_LEVELS and not any(np.ptp(counts) for counts in meetings)

    @cached_property
    def stratified(self) -> bool:
        """Whether the many-valued inputs are spread far more evenly than random draws are."""
        untied = [np.sort(values)[::_SPACING] for j, values in enumerate(self.values) if j not in self.codes]
        contrasts = np.concatenate([[], *map(gap_contrasts, untied)])
        enough = 2 * len(untied) >= len(self.values) and len(contrasts) >= 8
        return bool(enough and contrasts.mean() < min(0.17, 0.27 - 0.8 / np.sqrt(len(contrasts))))

    def crosses(self, outer: Array) -> bool:
        """Whether nearly every one of these groups of points meets every setting of the inputs that it leaves open."""
        inner = np.zeros(len(outer), int)
        for codes in map(labelled, self.values):
            if group_count(crossed(outer, codes)) > group_count(outer):
                inner = crossed(inner, codes)
        return group_count(outer) * group_count(inner) <= len(outer) / _NEARLY_ALL
