"""A curve and how surely it is known."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array


class Band(NamedTuple):
    """A curve's pointwise posterior median and central 95% credible interval."""

    low: Array
    median: Array
    high: Array

    @classmethod
    def of(cls, draws: Array) -> Band:
        """Make the band from one curve per posterior draw."""
        return cls(*np.quantile(draws, [0.025, 0.5, 0.975], axis=0))


def wants_log_axis(values: Array) -> bool:
    """Whether values are positive and so skewed that a linear axis would hide most of them."""
    if not len(values) or values.min() <= 0:
        return False
    low, middle, high = np.quantile(values, [0.01, 0.5, 0.99])
    return bool(high - middle > 8 * (middle - low) and high > 30 * low)
