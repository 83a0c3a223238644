"""From an answer's draws to its estimate or its curve."""

import numpy as np

from engine.answers import ChanceCurve
from engine.arrays import Array
from engine.estimates import Estimate


def ends(draws: Array) -> Array:
    """Give the 2.5%, 50% and 97.5% points, placed so that few draws cover as often as many."""
    return np.quantile(draws, [0.025, 0.5, 0.975], axis=0, method="weibull")


def by_median(draws: Array) -> Estimate:
    """Summarise an answer in the output's units, of which a long tail can put a few draws very far out."""
    if not np.isfinite(draws).all():
        return Estimate(estimate=None)
    low, median, high = ends(draws)
    return Estimate(estimate=median, low=low, high=high, median=median)


def by_mean(draws: Array) -> Estimate:
    low, median, high = ends(draws)
    mean = draws.mean()
    return Estimate(estimate=mean, low=min(low, mean), high=max(high, mean), median=median)


def profile(x: Array, draws: Array) -> ChanceCurve:
    """Summarise a curve of chances, to the digits that a chart can show."""
    low, median, high = ([float(f"{value:.4g}") for value in row] for row in ends(np.clip(draws, 0, 1)))
    return ChanceCurve(x=x.tolist(), low=low, median=median, high=high)
