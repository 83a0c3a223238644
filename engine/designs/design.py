"""The design of some runs: which rows are independent of each other, and what the layout is called."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.designs import history
from engine.designs.copies import FEW_LEVELS, copied_draws
from engine.designs.labels import connected, crossed, effective_count, first_rows, group_count, labelled, links_within
from engine.designs.plan import Plan, match_plan
from engine.designs.points import Points
from engine.designs.steps import Steps
from engine.estimates import DesignKind

_OPENING = 20  # points at least


@dataclass(frozen=True, eq=False)
class Design:
    """The layout of some runs, worked out on first use. Labels are per row, and count from 0."""

    points: Points
    categories: tuple[bool, ...]  # which inputs have no order
    numbers: Array  # each row's place in its table, from 1
    sorted_by_output: bool = False

    @property
    def x(self) -> Array:
        return self.points.x

    @cached_property
    def plan(self) -> Plan | None:
        return match_plan(self.points, self.numbers)

    @cached_property
    def kind(self) -> DesignKind:
        if self.plan:
            return "saltelli" if self.plan.is_saltelli else "morris"
        if self.points.base is not None:
            return "one_at_a_time"
        if self._coincidental:
            return "random"
        if self.points.factorial:
            return "factorial"
        if self._narrowing:
            return "optimiser"
        if self._stretches:
            return "sampler"
        if self._copies:
            outer = min(self._copies.values(), key=group_count)
            return "crossed" if self.points.crosses(outer[self.points.rows]) else "nested"
        return "latin_hypercube" if self.points.stratified else "random"

    @property
    def independent(self) -> bool:
        """Whether the inputs count as independent, whatever combinations of them the runs hold."""
        return self.kind in ("saltelli", "morris", "one_at_a_time", "optimiser")

    @cached_property
    def shared(self) -> dict[int, Array]:
        """For each input whose value is handed from point to point, which of its independent draws each row uses."""
        return self._copies | self._stretches

    @cached_property
    def units(self) -> Array:
        """Each row's independent draw of the other inputs: its point, unless the points are the whole input space."""
        return np.arange(len(self.x)) if self._whole_space else self.points.places

    def draws(self, j: int) -> Array:
        return self.shared.get(j, self.units)

    @cached_property
    def blocks(self) -> Array:
        """Groups of rows that are held out together, since any one of them gives the others away."""
        if self.plan and self.plan.in_order:
            return labelled(self.plan.blocks)
        if not self.shared:
            return self.units if self._coincidental else self.points.places
        shared = sorted(self.shared.values(), key=group_count)
        joined = connected(np.hstack([links_within(labels) for labels in shared]), len(self.x))
        choices = joined, *([] if self._stepped is None else [self._stepped]), *shared
        return next((each for each in choices if np.bincount(each).max() <= len(each) / 5), self.points.places)

    @cached_property
    def groupings(self) -> list[Array]:
        """The ways in which runs may share an error: by the one or two kinds of draw, else by block or by point."""
        kinds: list[Array] = []
        for labels in self.shared.values():
            if not any(group_count(labels) == group_count(k) == group_count(crossed(k, labels)) for k in kinds):
                kinds.append(labels)
            if len(kinds) > 2 or self.plan:
                return [self.blocks]
        return kinds or [self.units]

    @cached_property
    def steps(self) -> Steps | None:
        """Pairs of rows that differ in one input only, if the design has any."""
        if self.plan:
            return self.plan.steps
        found = self.points.steps
        return found and Steps(self.points.rows[found.rows], found.inputs)

    @cached_property
    def distinct(self) -> Array:
        """The rows that show the inputs' distribution: replicates count once, but chance coincidences count."""
        return self.units if self._coincidental else self.points.rows

    def drawn_values(self, j: int) -> Array:
        """Values that stand for input j's independent draws, one each."""
        values = self.x[:, j]
        if self.kind in ("one_at_a_time", "morris"):  # every level is meant to be as likely as any other
            return np.unique(values)
        drawn = values[first_rows(self._copies[j]) if j in self._copies else self.distinct]
        if j not in self._stretches:
            return drawn
        count = group_count(self._stretches[j])
        return np.sort(drawn)[((np.arange(count) + 0.5) * len(drawn) / count).astype(int)]

    def pair_counts(self, rows: Array) -> Array:
        """For each two inputs, how many independent pairs of values these rows are worth."""
        counts = np.full((self.x.shape[1],) * 2, float(len(rows)))
        draws = {j: labels[rows] for j, labels in self.shared.items()}
        for j in draws:
            for k in (k for k in draws if k <= j):
                counts[j, k] = counts[k, j] = effective_count(crossed(draws[j], draws[k]))
        return counts

    @cached_property
    def opening(self) -> Array:
        """Whether each row was run before an optimiser had narrowed in."""
        return self.points.places < history.opening([self.points.values[j] for j in self._narrowing], _OPENING)

    @cached_property
    def _coincidental(self) -> bool:
        return self.points.may_coincide and not self.plan and self.points.base is None

    @cached_property
    def _whole_space(self) -> bool:
        """Whether no point was chosen over another, so that each run is a unit of its own."""
        return not self.plan and (self._coincidental or self.points.factorial or self.points.base is not None)

    @cached_property
    def _stepped(self) -> Array | None:
        if self.plan:
            return self.plan.blocks
        if 2 < len(tied := list(self.points.codes)) < self.x.shape[1]:  # the other inputs are drawn for every run
            inner = Design(Points.of(self.x[:, tied]), tuple(self.categories[j] for j in tied), self.numbers)
            return None if inner._whole_space else inner._stepped
        return None if self.points.stepped is None else self.points.stepped[self.points.places]

    @cached_property
    def _copies(self) -> dict[int, Array]:
        points = self.points
        if self.plan and self.plan.in_order:
            return {j: crossed(self.plan.blocks, labelled(values)) for j, values in enumerate(self.x.T)}
        if not points.codes or self._whole_space:
            return {}
        blocks = None if self._stepped is None else self._stepped[points.rows]
        found = copied_draws(points.values, points.codes, self.categories, blocks)
        return {j: draws[points.places] for j, draws in found.items()}

    @cached_property
    def _sequences(self) -> dict[int, tuple[Array, Array]]:
        """For each numeric input, if the order of the rows may be a history: its draws, and each row's among them."""
        if self.sorted_by_output or self.plan or self._whole_space:
            return {}
        sequences = {j: self._sequence(j) for j, category in enumerate(self.categories) if not category}
        ordered = any(len(values) > FEW_LEVELS and history.is_sorted(values) for values, _ in sequences.values())
        return {} if ordered else sequences

    def _sequence(self, j: int) -> tuple[Array, Array]:
        if j in self._copies:
            rows = first_rows(self._copies[j])
            return self.x[rows, j], np.argsort(self._copies[j][rows])[self._copies[j]]
        if self.points.uneven:  # chains that take turns repeat a point when they reject a move
            moved = np.append(True, np.diff(self.points.places) != 0)
            return self.x[moved, j], np.cumsum(moved) - 1
        return self.points.values[j], self.points.places

    @cached_property
    def _stretches(self) -> dict[int, Array]:
        found = {j: (history.stretches(values), places) for j, (values, places) in self._sequences.items()}
        return {j: labels[places] for j, (labels, places) in found.items() if labels is not None}

    @cached_property
    def _narrowing(self) -> list[int]:
        """The inputs on which an optimiser narrowed in.

        A sampler's spread wanders too, so it must shrink further to count. One input among many is no search.
        """
        shrinking = {j: history.narrowing(values) for j, (values, _) in self._sequences.items()}
        found = [j for j, factor in shrinking.items() if factor > (4 if j in self._stretches else 2)]
        return found if len(found) >= min(2, len(shrinking) / 8) else []
