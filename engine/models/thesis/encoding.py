"""From the runs' own units to the model's regressors z = (1, x), and back."""

import math

import numpy as np

from engine.arrays import Array, Arrays
from engine.models.law import LinearWarp
from engine.models.sampler import Clustering
from engine.runs.sample import Sample


def _scaling(values: Array, standardise: bool) -> tuple[float, float]:
    return (float(values.mean()), float(values.std()) or 1.0) if standardise else (0.0, 1.0)


def _expand(x: Array, sources: Array, levels: Array) -> Array:
    values, indicators = np.asarray(x, dtype=float).T[sources], ~np.isnan(levels)
    values[indicators] = values[indicators] == levels[indicators, None]
    return values


class Encoding:
    """The inputs as regressors: a column for a number, and one for each level of a category, so none is special.

    Indicators are centred but not scaled: two levels are then as far apart as two typical runs along a
    standardised input, however rare they are.
    """

    def __init__(self, dictionary: Arrays) -> None:
        self.dictionary, self.warp = dictionary, LinearWarp(*dictionary["output"].tolist())
        self._sources, self._levels = dictionary["sources"], dictionary["levels"]
        self._centres, self._scales = dictionary["centres"], dictionary["scales"]
        self._indicators, self.reach = ~np.isnan(self._levels), float(dictionary["reach"])
        self.inputs, self.dimension = int(self._sources.max()) + 1, len(self._sources)

    @classmethod
    def of(cls, sample: Sample, standardise: bool) -> Encoding:
        levels = [np.unique(column.values) if column.kind == "category" else [np.nan] for column in sample.inputs]
        sources, flat = np.repeat(np.arange(len(levels)), list(map(len, levels))), np.concatenate(levels)
        centres, scales = np.array([_scaling(values, standardise) for values in _expand(sample.x, sources, flat)]).T
        dictionary = {"output": np.array(_scaling(sample.y, standardise)), "sources": sources, "levels": flat}
        dictionary |= {"centres": centres.copy(), "scales": np.where(np.isnan(flat), scales, 1.0)}
        return cls(dictionary | {"reach": np.array(math.sqrt(len(flat)) + 2.0 if standardise else math.inf)})

    def regressors(self, x: Array) -> Array:
        """Encode points as regressors, (1 + dimension, points)."""
        columns = np.ones((1 + self.dimension, len(x)))
        np.subtract(_expand(x, self._sources, self._levels), self._centres[:, None], out=columns[1:])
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

    def clustering(self, state: Arrays) -> Clustering:
        """Number only the occupied groups, in the order of their sticks."""
        occupied, groups = np.unique(state["groups"], return_inverse=True)
        knots = self.inputs_at(state["knots"][occupied])
        return Clustering(state["clusters"].copy(), groups[state["clusters"]], knots)
