"""How surely the inputs are ordered."""

import numpy as np

from engine.arrays import Array


def rank_probabilities(draws: Array, rng: np.random.Generator) -> Array:
    """Row i holds input i's chances of being first, second, ... in draws (draws, inputs). Ties fall at random."""
    count, inputs = draws.shape
    ranks = np.argsort(np.lexsort((rng.random(draws.shape), -draws)), axis=1)
    return np.array([np.bincount(column, minlength=inputs) for column in ranks.T]) / count
