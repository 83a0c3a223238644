"""The runs that can be used for one output: what every model and estimator starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.designs.design import Design
from engine.designs.history import is_sorted
from engine.designs.points import Points
from engine.diagnostics import Diagnostic, texts
from engine.estimates import Exclusion
from engine.runs.table import Column
from engine.runs.weights import thinned


@dataclass(frozen=True, eq=False)
class Sample:
    """The runs that can be used for one output, with finite values only.

    `points` numbers each run's design point from 0; replicates share a number.
    """

    inputs: tuple[Column, ...]
    output: Column
    points: Array
    exclusions: tuple[Exclusion, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    time: float | None = None  # the output's place in a time series
    series: str | None = None  # the name of that series
    proposed: Array | None = None  # whether each run was placed by a model, and not drawn as the others were
    weights: Array | None = None  # how much of the input distribution each run stands for

    @cached_property
    def x(self) -> Array:
        """The inputs, of shape (runs, inputs)."""
        return np.column_stack([column.values for column in self.inputs])

    @cached_property
    def design(self) -> Design:
        categories = tuple(column.kind == "category" for column in self.inputs)
        return Design(Points(self.x, self.points), categories, self.numbers, is_sorted(self.y))

    @cached_property
    def drawn(self) -> Sample:
        """The runs that tell of the input distribution: all but the proposed ones."""
        return self if self.proposed is None else self.keeping(~self.proposed, "proposed, so of use to a model only")

    @cached_property
    def representative(self) -> Sample:
        """Runs that follow the input distribution: those that were drawn, thinned out by any weights."""
        if (drawn := self.drawn).weights is None:
            return drawn
        return replace(drawn.keeping(thinned(drawn.weights, drawn.design.units), "thinned out by weight"), weights=None)

    def with_output(self, output: Column) -> Sample:
        """Make the sample of another output at the same runs."""
        return sharing(replace(self, output=output), self.design)

    def keeping(self, kept: Array, reason: str) -> Sample:
        """The runs in a mask. The others are left out, for this reason."""
        *inputs, output = (replace(column, values=column.values[kept]) for column in (*self.inputs, self.output))
        points = np.unique(self.points[kept], return_inverse=True)[1]
        exclusions = (*self.exclusions, Exclusion(reason=reason, runs=self.numbers[~kept].tolist()))
        marks = {
            "exclusions": exclusions,
            "proposed": None,
            "weights": None if self.weights is None else self.weights[kept],
        }
        return replace(self, inputs=tuple(inputs), output=output, points=points, **marks)  # type: ignore[arg-type]

    @property
    def numbers(self) -> Array:
        """Each run's number in its table, counted from 1."""
        left_out = [run for exclusion in self.exclusions for run in exclusion.runs]
        return np.setdiff1d(np.arange(1, len(self.y) + len(left_out) + 1), left_out)

    @property
    def warnings(self) -> tuple[str, ...]:
        return texts(self.diagnostics, "warning")

    @property
    def y(self) -> Array:
        return self.output.values

    @property
    def runs_excluded(self) -> int:
        return sum(len(exclusion.runs) for exclusion in self.exclusions)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.inputs)


def sharing(sample: Sample, design: Design) -> Sample:
    """Fill the sample's cached design and matrix of inputs, so that thousands of outputs need only one of each."""
    vars(sample).update(design=design, x=design.x)
    return sample
