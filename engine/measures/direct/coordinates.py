"""Inputs and outputs as coordinates for a neighbour search: free of units, outliers and ties."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.measures.direct.design import Design
from engine.measures.scaling import jittered, uniform_scores


class Coordinates(NamedTuple):
    points: Array  # (layers, units, columns); an input has one layer
    scarcest: int  # units in the smallest group that a neighbourhood must not outgrow


def coordinates(values: Array, rng: np.random.Generator, category: bool = False) -> Coordinates:
    """Of values with shape (units,) or (layers, units): ranks in (0, 1), or for categories a whole unit apart.

    Neighbours are thus sought within a category first.
    """
    layers = np.atleast_2d(values)
    counts = np.unique(layers[0], return_counts=True)[1]
    scarcest = np.quantile(np.repeat(counts, counts), 0.05) if category else layers.shape[1] - counts.max()
    placed = layers if category else uniform_scores(layers.T).T
    return Coordinates(jittered(placed, rng)[..., None], int(scarcest))


def joined(parts: list[Coordinates]) -> Coordinates:
    points = np.concatenate(np.broadcast_arrays(*(part.points for part in parts)), axis=-1)
    return Coordinates(points, min(part.scarcest for part in parts))


def of_input(design: Design, index: int, rng: np.random.Generator) -> Coordinates:
    return coordinates(design.x(index), rng, design.is_category(index))


def of_output(design: Design, rng: np.random.Generator) -> Coordinates:
    return coordinates(design.y, rng, design.classes_out)
