"""Values of one input that are worth looking at."""

import numpy as np
from scipy.special import ndtr

from engine.arrays import Array
from engine.inputs.marginals import Marginal
from engine.inputs.tabulated import Levels

_MOST_LEVELS = 12


def spaced(law: Marginal, count: int) -> Array:
    """Space values evenly across the central 99% of an input, on its natural scale; or give its few possible ones."""
    if isinstance(law, Levels):
        values = np.sort(law.support[law.masses > 0])
        places = np.linspace(0, len(values) - 1, len(values) if law.family == "categorical" else count)
        return values[np.unique(places.round().astype(int))]
    low, high = law.quantile([0.005, 0.995])
    return np.geomspace(low, high, count) if law.logarithmic else np.linspace(low, high, count)


def typical(law: Marginal) -> float:
    """The median, or the commonest category."""
    return float(law.support[law.masses.argmax()] if law.family == "categorical" else law.quantile([0.5])[0])


def landmarks(law: Marginal) -> Array:
    """What the mean and one and two standard deviations either side are to a normal input; or the commonest levels."""
    if law.family == "categorical":
        return np.sort(
            law.support[np.argsort(-law.masses, kind="stable")[: min(_MOST_LEVELS, np.count_nonzero(law.masses))]]
        )
    return np.unique(law.quantile(ndtr(np.arange(-2, 3))))
