"""The map between a parameter and its normal score z (Huoh 2013, Eq. 5.7)."""

import math
from typing import Literal, Self

import numpy as np
from pydantic import model_validator
from scipy import special

from engine.arrays import Array
from engine.record import Record

Family = Literal["normal", "lognormal", "gamma", "laplace", "uniform", "beta", "log-beta", "two-sided-exponential"]
_SHAPES = {"uniform": 0, "two-sided-exponential": 3}
_EDGE = 1e-15  # keeps probabilities off 0 and 1


class Marginal(Record):
    """A distribution on (low, high); `log-beta` bounds the logarithm.

    `shape` holds the mean and sd of a normal or of log(x − low), a gamma's shape and scale, a Laplace's centre and
    scale, a beta's two exponents, or a two-sided exponential's rates below and above zero and its density at zero.
    """

    family: Family
    shape: tuple[float, ...] = ()
    low: float = 0.0
    high: float = 1.0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.shape) != (count := _SHAPES.get(self.family, 2)):
            raise ValueError(f"a {self.family} marginal needs {count} shape values")
        if min(self.shape[self.family in ("normal", "lognormal", "laplace") :], default=1) <= 0:
            raise ValueError("scales, rates and exponents must be positive")
        return self

    def value(self, z: Array) -> Array:
        """The parameter at these normal scores."""
        u = np.clip(special.ndtr(z), _EDGE, 1 - _EDGE)
        match self.family, self.shape:
            case "normal", (mean, sd):
                return mean + sd * z
            case "lognormal", (mean, sd):
                return self.low + np.exp(mean + sd * z)
            case "gamma", (shape, scale):
                return self.low + scale * special.gammaincinv(shape, u)
            case "laplace", (centre, scale):
                return centre - scale * np.sign(z) * np.log(2 * np.minimum(u, 1 - u))
            case "two-sided-exponential", (below, above, density):
                tail, negative = self._lower_side()
                left = np.log(below * u / density + tail) / below
                right = -np.log(np.maximum(1 - above * (u - negative) / density, 1e-300)) / above
                return np.clip(np.where(u <= negative, left, right), self.low, self.high)
        x = self.low + (self.high - self.low) * special.betaincinv(*(self.shape or (1, 1)), u)
        return np.exp(x) if self.family == "log-beta" else x

    def score(self, x: Array) -> Array:
        """The inverse of `value`; not finite outside the support."""
        with np.errstate(all="ignore"):
            match self.family, self.shape:
                case "normal", (mean, sd):
                    return (x - mean) / sd
                case "lognormal", (mean, sd):
                    return (np.log(x - self.low) - mean) / sd
                case "gamma", (shape, scale):
                    return special.ndtri(special.gammainc(shape, (x - self.low) / scale))
                case "laplace", (centre, scale):
                    return -np.sign(x - centre) * special.ndtri_exp(-np.abs(x - centre) / scale - math.log(2))
                case "two-sided-exponential", (below, above, density):
                    tail, negative = self._lower_side()
                    left = density / below * (np.exp(below * x) - tail)
                    return special.ndtri(np.where(x <= 0, left, negative - density / above * np.expm1(-above * x)))
            share = ((np.log(x) if self.family == "log-beta" else x) - self.low) / (self.high - self.low)
            return special.ndtri(special.betainc(*(self.shape or (1, 1)), share))

    def _lower_side(self) -> tuple[float, float]:
        """A two-sided exponential's relative density at `low`, and its probability below zero."""
        below, _, density = self.shape
        tail = math.exp(below * self.low)
        return tail, density / below * (1 - tail)
