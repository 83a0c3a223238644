"""Inputs and outputs as coordinates for a neighbour search: free of units, outliers and ties."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.designs.copies import FEW_LEVELS, gap_contrasts
from engine.measures.direct.panel import Panel
from engine.measures.scaling import jittered, uniform_scores

_MOST_LAYERS = 20
_EVEN = 0.47  # a little under the mean of `gap_contrasts` for random values


class Coordinates(NamedTuple):
    points: Array  # (layers, units, columns); one layer may stand for all
    scarcest: int  # units in the smallest group that a neighbourhood must not outgrow
    tied: Array | None = None  # (layers, units): the values before jitter, of a single variable that has ties
    even: bool = False  # a single variable whose values are spread more evenly than random ones

    def regrouped(self, places: Array, layers: int) -> "Coordinates":
        """With these `layers` of units dealt into larger units. `places` is (members, larger units)."""

        def dealt(values: Array) -> Array:
            whole = np.broadcast_to(values, (layers, *values.shape[1:]))[:, places]
            return whole.reshape(-1, *whole.shape[2:])[:_MOST_LAYERS]

        scarcest = self.scarcest * places.shape[1] // self.points.shape[1]
        return Coordinates(dealt(self.points), scarcest, None if self.tied is None else dealt(self.tied), self.even)


def coordinates(values: Array, rng: np.random.Generator, category: bool = False) -> Coordinates:
    """Of values with shape (units,) or (layers, units): ranks in (0, 1).

    Categories, and a few well-filled levels, lie a whole unit apart instead, so that neighbours are sought within one.
    """
    layers = np.atleast_2d(values)
    counts = np.unique(layers[0], return_counts=True)[1]
    if category or len(counts) <= min(FEW_LEVELS, layers.shape[1] / FEW_LEVELS):
        placed = np.searchsorted(np.unique(layers), layers)
        scarcest = np.quantile(np.repeat(counts, counts), 0.05)
    else:
        placed, scarcest = uniform_scores(layers.T).T, layers.shape[1]
    scarcest = min(scarcest, layers.shape[1] - counts.max())
    even = bool(len(counts) > max(FEW_LEVELS, layers.shape[1] / 2) and gap_contrasts(layers[0]).mean() < _EVEN)
    return Coordinates(jittered(placed, rng)[..., None], int(scarcest), placed if counts.max() > 1 else None, even)


def joined(parts: list[Coordinates]) -> Coordinates:
    if len(parts) == 1:
        return parts[0]
    points = np.concatenate(np.broadcast_arrays(*(part.points for part in parts)), axis=-1)
    return Coordinates(points, min(part.scarcest for part in parts))


def of_input(panel: Panel, index: int, rng: np.random.Generator) -> Coordinates:
    return coordinates(panel.x(index), rng, panel.is_category(index))


def of_output(panel: Panel, rng: np.random.Generator) -> Coordinates:
    return coordinates(panel.y, rng, panel.classes_out)
