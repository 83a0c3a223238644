"""Balanced half-samples (McCarthy 1969): the resampling of the direct route.

Units are dealt into folds, and each row of a Hadamard matrix splits the folds into two halves. The halves' difference
gives the standard error. Their excess over the whole gives the bias, since noise adds twice as much to half the runs.
No run is ever repeated, so no estimator mistakes a copy for a neighbour.
"""

import numpy as np

from engine.arrays import Array
from engine.measures.direct.interval import around, margin
from engine.result import Estimate


def deal(units: int, most_folds: int) -> tuple[Array, Array]:
    """Each unit's fold, and which folds each resample holds: the whole, the first halves, then their complements."""
    folds = np.arange(min(most_folds, 1 << (units.bit_length() - 1)))
    firsts = np.bitwise_count(folds[:, None] & folds) % 2 == 0
    return np.arange(units) % len(folds), np.vstack([firsts, ~firsts[1:]])


def pairs(resamples: Array) -> Array:
    """The halves alone, with shape (2, splits, ...)."""
    return resamples[1:].reshape(2, -1, *resamples.shape[1:])


def reach(values: Array) -> float:
    """Half the width of the 95% interval, from one value per resample."""
    first, second = pairs(values)
    return margin(np.sqrt(np.mean((first - second) ** 2)) / 2, len(first))


def debiased(values: Array) -> Array:
    """From one value per resample along the first axis, where noise adds a bias that falls as 1/runs."""
    return 2 * values[0] - values[1:].mean(axis=0)


def corrected(values: Array, power: int = 1, most: float = np.inf) -> Estimate:
    """The estimate from one value per resample. Noise adds to a norm in squares: give such a measure `power` 2."""
    raised = values.astype(float) ** power
    return around(float(debiased(raised)), reach(raised), power, most)
