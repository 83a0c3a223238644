"""The map between a parameter and its normal score z (Huoh 2013, Eq. 5.7)."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NegativeFloat, PositiveFloat
from scipy.special import ndtr, ndtri

from engine.arrays import Array
from engine.inputs.families import Beta
from engine.inputs.law import InputLaw, Parametric
from engine.inputs.marginals import Marginal


class LogBeta(Parametric):
    """The published law of the filter's damping."""

    family: Literal["log-beta"] = "log-beta"
    logarithm: Beta

    def _quantile(self, u: Array) -> Array:
        return np.exp(self.logarithm.quantile(u))

    def _cdf(self, x: Array) -> Array:
        return self.logarithm.cdf(np.log(x))

    def _density(self, x: Array) -> Array:
        return self.logarithm.density(np.log(x)) / x


class TwoSidedExponential(Parametric):
    """The published law of the frequency's drift: it falls away from zero at a different rate on each side."""

    family: Literal["two-sided-exponential"] = "two-sided-exponential"
    low: NegativeFloat
    high: PositiveFloat
    rate_below: PositiveFloat
    rate_above: PositiveFloat
    density_at_zero: PositiveFloat

    def _quantile(self, u: Array) -> Array:
        beyond_zero = (u - self._cdf(np.zeros(()))) / self.density_at_zero
        rate = np.where(beyond_zero > 0, self.rate_above, -self.rate_below)
        return np.clip(-np.log(np.maximum(1 - rate * beyond_zero, 1e-300)) / rate, self.low, self.high)

    def _cdf(self, x: Array) -> Array:
        below = np.exp(self.rate_below * np.clip(x, self.low, 0)) - math.exp(self.rate_below * self.low)
        above = -np.expm1(-self.rate_above * np.maximum(x, 0))
        return np.where(x < self.high, self.density_at_zero * (below / self.rate_below + above / self.rate_above), 1)

    def _density(self, x: Array) -> Array:
        falling = np.exp(np.minimum(self.rate_below * x, -self.rate_above * x))
        return np.where((self.low <= x) & (x <= self.high), self.density_at_zero * falling, 0)


type ParameterMarginal = Annotated[Marginal | LogBeta | TwoSidedExponential, Field(discriminator="family")]


def value_at(law: InputLaw, scores: Array) -> Array:
    return law.quick_quantile(ndtr(scores), scores)


def score_of(law: InputLaw, values: Array) -> Array:
    """The values' normal scores, which are not finite outside the law's support."""
    return ndtri(law.cdf(values))
