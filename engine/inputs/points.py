"""Evenly spread points in the unit cube."""

import numpy as np

from engine.arrays import Array


def sobol_points(count: int, dimensions: int, rng: np.random.Generator) -> Array:
    """The first `count` points of a scrambled Sobol sequence, strictly inside the cube. Best for powers of two."""
    from scipy.stats import qmc

    return qmc.Sobol(dimensions, bits=30, rng=rng).random_base2((count - 1).bit_length())[:count] + 2.0**-31


def latin_points(count: int, dimensions: int, rng: np.random.Generator) -> Array:
    """A Latin hypercube: each input has one point in each of `count` equal intervals."""
    strata = rng.permuted(np.tile(np.arange(count), (dimensions, 1)), axis=1).T
    return (strata + rng.random((count, dimensions))) / count
