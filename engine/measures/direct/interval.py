"""From a value and its error to the `Estimate` that results hold."""

import numpy as np
from scipy.special import stdtrit

from engine.arrays import Array
from engine.result import Estimate

UNDEFINED, ZERO = Estimate(estimate=None), Estimate(estimate=0, low=0, high=0)
PERMUTATIONS = 39  # a fortieth value exceeds all but one of them one time in twenty
_FAINT_NOISE = 0.01  # share of the variance


def margin(error: float, degrees: int) -> float:
    """Half the width of a central 95% interval."""
    return float(stdtrit(degrees, 0.975) * error)


def standard_error(terms: Array) -> float:
    """Of the mean of one term per unit."""
    return float(terms.std(ddof=1) / np.sqrt(len(terms)))


def bounded(value: float, low: float, high: float, least: float = 0.0, most: float = np.inf) -> Estimate:
    """An estimate kept within the values that its measure can take."""
    if not np.isfinite([value, low, high]).all():
        return UNDEFINED
    value, low, high = np.clip([value, low, high], least, most).tolist()
    return Estimate(estimate=value, low=low, high=high)


def around(value: float, reach: float, power: int = 1, most: float = np.inf) -> Estimate:
    """For a measure that cannot be negative, given an unbiased value of its `power` and that value's margin."""
    value, low, high = np.maximum([value, value - reach, max(value, 0) + reach], 0) ** (1 / power)
    return bounded(value, low, high, most=most)


def noise_floor(permuted: list[float | None]) -> float | None:
    """What an inert input stays under 95% of the time, from its `PERMUTATIONS` values."""
    values = sorted(value for value in permuted if value is not None)
    return max(values[-2], 0.0) if len(values) > 1 else None


def with_floor(estimate: Estimate, floor: float | None) -> Estimate:
    return estimate.model_copy(update={"noise_floor": floor})


def unbounded(estimate: Estimate) -> Estimate:
    """An infinite value, of which the runs show only the lower limit."""
    return Estimate(estimate=None, low=estimate.low, unbounded=True, noise_floor=estimate.noise_floor)


def open_without_noise(information: Estimate, noise_share: Estimate) -> Estimate:
    """Joint information has no upper limit where the noise is too faint for the runs to resolve."""
    faint = noise_share.high is not None and noise_share.high < _FAINT_NOISE
    return information.model_copy(update={"high": None}) if faint and (information.low or 0) > 0 else information
