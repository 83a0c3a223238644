"""Distance correlation and HSIC in their unbiased forms, with an interval and a noise floor."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.measures.dependence import distance_correlation, hsic
from engine.measures.direct.halves import deal, reach
from engine.measures.direct.interval import PERMUTATIONS, around, noise_floor, with_floor
from engine.measures.direct.panel import Panel
from engine.measures.direct.tables import bins
from engine.measures.scaling import indicators
from engine.result import Estimate

MOST_PAIRED_RUNS = 2000
PAIRED = {"dcor": (distance_correlation, 2), "hsic": (hsic, 1)}  # and the power of each that has an unbiased form
_FOLDS = 16


def paired_estimate(key: str, panel: Panel, index: int, rng: np.random.Generator) -> Estimate:
    panel = panel.at_most(MOST_PAIRED_RUNS)
    statistic, power = PAIRED[key]
    inputs = (as_points(x, panel.is_category(index)) for x in np.broadcast_to(panel.x(index), panel.runs.shape))
    layers = [(x, as_points(y, panel.classes_out)) for x, y in zip(inputs, panel.y, strict=True)]

    def value(of_x: Array, of_y: Array) -> float:
        return float(np.mean([statistic(x[of_x], y[of_y], "unbiased") for x, y in layers]))

    return resampled(value, panel.units, rng, power)


def resampled(value: Callable[[Array, Array], float], units: int, rng: np.random.Generator, power: int = 1) -> Estimate:
    """For an unbiased `value` of the inputs of some units paired with the outputs of others, up to 1."""
    fold, held = deal(units, _FOLDS)
    values = np.array([value(chosen, chosen) for chosen in map(np.flatnonzero, held[:, fold])])
    floor = noise_floor([value(rng.permutation(units), np.arange(units)) for _ in range(PERMUTATIONS)])
    return with_floor(around(values[0], reach(values), power, most=1), floor and floor ** (1 / power))


def as_points(values: Array, category: bool) -> Array:
    """With shape (units, columns), so that all categories are equally far apart."""
    return indicators(bins(values, 0, category=True)) if category else values[:, None]
