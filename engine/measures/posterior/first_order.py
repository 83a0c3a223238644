"""What each input tells alone, in one draw.

The law is evaluated at a few values of the input, against one and the same background of the others. Sharing the
background makes its error cancel, so that a weak input gets a small value and not a noise floor.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.measures.catalogue import Measure
from engine.measures.posterior.grid import LEAST_BLUR, UNLIMITED, OutputGrid
from engine.measures.posterior.nodes import Draw, holding_each, quadrature
from engine.measures.separation import first_order


class Resolution(NamedTuple):
    nodes: int  # values of the input that is held
    background: int  # points of the other inputs, at each of them
    edges: int  # of the output's cells
    blur: float = LEAST_BLUR  # the least noise with which densities are compared, in cells


class FirstOrder:
    """The output's law at each node of the inputs in `places`."""

    def __init__(
        self, draw: Draw, places: Sequence[int], resolution: Resolution, limits: tuple[float, float] = UNLIMITED
    ) -> None:
        self._marginals = [draw.inputs.marginals[place] for place in places]
        self.rules = [quadrature(marginal, resolution.nodes) for marginal in self._marginals]
        nodes = {place: values for place, (values, _) in zip(places, self.rules, strict=True)}
        levels = draw.levels(resolution.background)[: resolution.background if len(draw.relevant) > 1 else 1]
        self._size, counts = len(levels), np.array([len(values) for values in nodes.values()])
        self._mixture = draw.mixture(holding_each(draw.inputs, nodes, levels))
        self._grid = OutputGrid.spanning(self._mixture, draw.law.warp, resolution.edges, limits)
        is_node = np.arange(counts.max()) < counts[:, None]
        weights, cells = np.zeros(is_node.shape), np.zeros((*is_node.shape, len(self._grid.values)), np.float32)
        weights[is_node] = np.concatenate([rule[1] for rule in self.rules])
        is_pooled = len(draw.relevant) > 1 and not draw.law.warp.discrete
        pooled = self._grid.blurred(self._mixture) if is_pooled else self._mixture
        cells[is_node] = self._grid.cells(pooled, 0, int(counts.sum()), self._size)
        self._table = self._densities = self._grid.table(weights, cells)
        noise = self._grid.noise(self._mixture) if is_pooled else np.inf
        self._blurred = noise < resolution.blur
        if (lacking := resolution.blur**2 - max(noise, LEAST_BLUR) ** 2) > 0.01:
            self._densities = self._grid.table(weights, self._grid.smoothed(cells, lacking**0.5))

    @property
    def variance(self) -> float:
        return float(np.mean(self._table.variance))

    def separations(self, measure: Measure) -> Array:
        """The measure's distance at each node of each input."""
        assert measure.distance
        return np.maximum(measure.distance(self._densities if measure.of_densities else self._table), 0)

    def values(self, measure: Measure) -> Array:
        if not measure.tabulated:
            return self._table.average(self.separations(measure))
        y, values = abs(np.subtract.outer(self._grid.values, self._grid.values)), []
        for (nodes, weights), marginal, cells in zip(self.rules, self._marginals, self._table.cells, strict=True):
            x = abs(np.subtract.outer(nodes, nodes))
            x = np.sign(x) if marginal.family == "categorical" else x
            values.append(measure.tabulated(x, y, weights, cells[: len(nodes)].astype(float)))
        return np.array(values)

    def cell_error(self, measure: Measure) -> Array:
        """How much the measure changes with cells twice as wide: about what the present ones still miss."""
        assert measure.distance
        cells = self._densities.cells
        if self._blurred:  # so is the least noise
            padded = np.pad(cells, [(0, 0), (0, 0), (1, 1)], "edge")
            cells = (padded[..., 2:] + cells + padded[..., :-2]) / 3
        merged = replace(self._densities, cells=np.add.reduceat(cells, np.arange(0, cells.shape[-1], 2), axis=-1))
        return abs(self.values(measure) - merged.average(measure.distance(merged))) * self._grid.warp.continuous

    def unclipped_first_order(self) -> Array:
        table = replace(self._grid, limits=UNLIMITED).table(self._table.weights, self._table.cells)
        return table.average(first_order(table))

    def entropy(self) -> float:
        return self._grid.entropy(self._table.marginal.mean(axis=0)[0])

    def latent_noise(self) -> float:
        """The share of the latent variance that is noise. Unlike `noise_share`, it does not turn on a long tail."""
        weights, means, scales = (part[:, -self._size :] for part in self._mixture)
        total = np.mean(np.sum(weights * ((means - np.mean(np.sum(weights * means, axis=0))) ** 2 + scales**2), axis=0))
        return float(np.mean(np.sum(weights * scales**2, axis=0)) / total)

    def noise_share(self) -> float:
        """The share of the variance left when every input is known, from the points of the background alone."""
        table = self._table
        if self._size > 1:
            size, first = self._size, self._mixture.weights.shape[1] - self._size
            table = self._grid.table(np.full(size, 1 / size), self._grid.cells(self._mixture, first, size, 1))
        return max(1 - float(np.mean(table.average(first_order(table)))), 0.0)
