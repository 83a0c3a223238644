"""Inputs and outputs as coordinates for a neighbour search: free of units, outliers and ties."""

import numpy as np

from engine.arrays import Array
from engine.measures.direct.design import Design
from engine.measures.scaling import jittered, uniform_scores


def coordinates(values: Array, rng: np.random.Generator, category: bool = False) -> Array:
    """Ranks in (0, 1) as columns. Categories lie a whole unit apart, so neighbours are sought within one first."""
    return jittered(values if category else uniform_scores(values), rng).reshape(len(values), -1)


def input_coordinates(design: Design, indices: list[int], rng: np.random.Generator) -> Array:
    return np.hstack([coordinates(design.x(index), rng, design.is_category(index)) for index in indices])


def output_coordinates(design: Design, rng: np.random.Generator) -> Array:
    """Shape (layers, units, 1)."""
    return np.stack([coordinates(layer, rng, design.classes_out) for layer in design.y])
