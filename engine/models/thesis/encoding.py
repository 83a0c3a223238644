"""From the runs' own units to the model's regressors z = (1, x), and back."""

import math

import numpy as np

from engine.arrays import Array
from engine.models.law import LinearWarp
from engine.runs.sample import Sample


def _scaling(values: Array, standardise: bool) -> LinearWarp:
    return LinearWarp(float(values.mean()), float(values.std()) or 1.0) if standardise else LinearWarp(0.0, 1.0)


class Encoding:
    """A number is one column. A category is one indicator column per level, so that no level is special.

    Indicators are centred but not scaled: two levels are then as far apart as two typical runs along a
    standardised input, however rare they are.
    """

    def __init__(self, sample: Sample, standardise: bool) -> None:
        self.warp = _scaling(sample.y, standardise)
        sources, levels = [], []
        for index, column in enumerate(sample.inputs):
            own = np.unique(column.values) if column.kind == "category" else [np.nan]
            sources += [index] * len(own)
            levels += list(own)
        self.inputs, self.dimension = len(sample.inputs), len(sources)
        self._sources, self._levels = np.array(sources), np.array(levels)
        self._indicators = ~np.isnan(self._levels)
        scalings = [_scaling(values, standardise) for values in self._expand(sample.x)]
        self._centres = np.array([scaling.centre for scaling in scalings])
        self._scales = np.where(self._indicators, 1.0, [scaling.scale for scaling in scalings])
        self.reach = math.sqrt(self.dimension) + 2.0 if standardise else math.inf

    def _expand(self, x: Array) -> Array:
        values = np.asarray(x, dtype=float).T[self._sources]
        values[self._indicators] = values[self._indicators] == self._levels[self._indicators, None]
        return values

    def regressors(self, x: Array) -> Array:
        """Shape (1 + dimension, points)."""
        columns = np.ones((1 + self.dimension, len(x)))
        np.subtract(self._expand(x), self._centres[:, None], out=columns[1:])
        columns[1:] /= self._scales[:, None]
        return columns

    def places(self, regressors: Array) -> Array:
        """Where the kernel sees the points, shape (dimension, points): outliers are drawn in to `reach`.

        A run far from every knot passes about exp(ψ‖x‖²) sticks before one takes it, so a heavy-tailed input
        would need billions. About 3 in 1,000 normal points lie beyond the reach.
        """
        x = regressors[1:]
        if self.reach == math.inf:
            return x
        return x * (self.reach / np.maximum(np.sqrt(np.einsum("kn,kn->n", x, x)), self.reach))

    def inputs_at(self, knots: Array) -> Array:
        """Knots in the inputs' own units, (knots, inputs). For a category, the nearest level."""
        values = knots * self._scales + self._centres
        result = np.empty((len(knots), self.inputs))
        for index in range(self.inputs):
            own = np.flatnonzero(self._sources == index)
            nearest = self._levels[own][values[:, own].argmax(axis=1)]
            result[:, index] = nearest if self._indicators[own[0]] else values[:, own[0]]
        return result
