"""Every figure that one posterior draw gives.

For each input the law is evaluated at a few values of that input, against the same background of the others.
Sharing the background makes its error cancel, so a weak input gets a small value and not a noise floor.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, Arrays
from engine.inputs.joint import InputDistribution
from engine.measures.catalogue import Measure
from engine.measures.posterior.grid import Grid
from engine.measures.posterior.nodes import Points, Resolution, freeing_one, holding_one, quadrature
from engine.measures.separation import ClassTable, first_order, kullback_leibler
from engine.models.law import Law, Mixture

EFFECT = "effect"  # the total effect on coarse cells: bounded, cheap, and accurate where it is small
_EFFECT_SIZES = 64, 8, 31  # outer points, inner points and edges


@dataclass(frozen=True, eq=False)
class Integration:
    """One draw, over the inputs that can matter to it: those it uses, and those that depend on them."""

    law: Law
    whole: InputDistribution
    points: Points
    resolution: Resolution
    rng: np.random.Generator | None = None  # draws what was inferred about the inputs

    @cached_property
    def relevant(self) -> list[int]:
        used = set(np.flatnonzero(self.law.uses).tolist())
        return sorted(used.union(*(block for block in self.whole.blocks if used.intersection(block)))) or [0]

    @cached_property
    def inputs(self) -> InputDistribution:
        inputs = self.whole.restricted(self.relevant)
        return inputs.vary(self.rng) if self.rng else inputs

    def _mixture(self, *blocks: Array) -> Mixture:
        x = np.empty((len(self.law.uses), sum(block[..., 0].size for block in blocks)))
        for place, j in enumerate(self.relevant):
            np.concatenate([block[..., place].ravel() for block in blocks], out=x[j])
        return self.law.mixture(x.T)

    def _sample(self, count: int) -> Array:
        return self.inputs.sample(self.points.levels(count, self.relevant, stream=1))[0]

    def _spread(self, values: Array) -> Array:
        """Values of the relevant inputs, among zeros for the rest."""
        result = np.zeros((len(self.law.uses), *values.shape[1:]))
        result[self.relevant] = values * self.law.uses.any()
        return result

    @cached_property
    def rules(self) -> list[tuple[Array, Array]]:
        return [quadrature(marginal, self.resolution.nodes) for marginal in self.inputs.marginals]

    @cached_property
    def _tabulated(self) -> tuple[Grid, ClassTable]:
        size, sizes = self.resolution.background, [len(values) for values, _ in self.rules]
        levels = self.points.levels(size, self.relevant)
        mixture = self._mixture(*(holding_one(self.inputs, j, rule[0], levels) for j, rule in enumerate(self.rules)))
        grid = Grid.spanning(mixture, self.law.warp, self.resolution.cells)
        is_node = np.arange(max(sizes)) < np.array(sizes)[:, None]
        weights, cells = np.zeros(is_node.shape), np.zeros((*is_node.shape, len(grid.values)), np.float32)
        weights[is_node] = np.concatenate([rule[1] for rule in self.rules])
        cells[is_node] = grid.cells(mixture, 0, sum(sizes), size)
        return grid, grid.table(weights, cells)

    def separations(self, measure: Measure) -> Array:
        """A distance at each node of each relevant input."""
        assert measure.distance
        return np.maximum(measure.distance(self._tabulated[1]), 0)

    def _pairwise(self, measure: Measure) -> Array:
        assert measure.tabulated
        grid, table = self._tabulated
        y, values = abs(np.subtract.outer(grid.values, grid.values)), []
        for (nodes, weights), marginal, cells in zip(self.rules, self.inputs.marginals, table.cells, strict=True):
            x = abs(np.subtract.outer(nodes, nodes))
            x = np.sign(x) if marginal.family == "categorical" else x
            values.append(measure.tabulated(x, y, weights, cells[: len(nodes)].astype(float)))
        return np.array(values)

    def totals(self, outer: int, inner: int, edges: int) -> Array:
        """I(Y; X_j | the other inputs), which cannot exceed the logarithm of the inner points or the cells."""
        x, values = self._sample(outer), np.zeros(len(self.law.uses))
        used = [(place, j) for place, j in enumerate(self.relevant) if self.law.uses[j]]
        if used:
            mixture = self._mixture(*(freeing_one(self.inputs, place, x, inner) for place, _ in used))
            grid, weights = Grid.spanning(mixture, self.law.warp, edges), np.full(inner, 1 / inner)
            for number, (_, j) in enumerate(used):
                cells = grid.cells(mixture, number * outer * inner, outer * inner, 1).reshape(outer, inner, -1)
                values[j] = max(kullback_leibler(ClassTable(weights, cells, cells, cells, 1.0)).mean(), 0)
        return values

    def information(self, members: Sequence[int]) -> float:
        """I(Y; the members together)."""
        held = [place for place, j in enumerate(self.relevant) if j in members]
        if not held:
            return 0.0
        outer = 4 * self.resolution.outer
        inner = 1 if len(held) == len(self.relevant) else self.resolution.inner
        levels = self.points.levels(max(inner, 4), self.relevant)[:inner]
        mixture = self._mixture(self.inputs.given(held, self._sample(outer), levels))
        grid = Grid.spanning(mixture, self.law.warp, 2 * self.resolution.cells)
        table = grid.table(np.full(outer, 1 / outer), grid.cells(mixture, 0, outer, inner))
        return float(table.average(kullback_leibler(table)))

    def _noise_share(self) -> float:
        grid, count = self._tabulated[0], self.resolution.background
        table = grid.table(np.full(count, 1 / count), grid.cells(self._mixture(self._sample(count)), 0, count, 1))
        return max(1 - float(table.average(first_order(table))), 0.0)

    def figures(self, measures: Sequence[Measure]) -> Arrays:
        """Per measure a value for each input; also the bounded total effect, the entropy and the noise's share."""
        grid, table = self._tabulated
        found = {EFFECT: self.totals(*_EFFECT_SIZES)}
        for measure in measures:
            if measure.distance:
                found[measure.key] = self._spread(table.average(self.separations(measure)))
            elif measure.tabulated:
                found[measure.key] = self._spread(self._pairwise(measure))
            elif measure.key == "total_mi":
                sizes = self.resolution
                found[measure.key] = self.totals(sizes.outer, sizes.inner, 2 * sizes.cells)
        found["entropy"] = np.array(grid.entropy(table.marginal.mean(axis=0)[0]))
        found["noise_share"] = np.array(self._noise_share())
        return found
