"""The continuous families, untruncated. Outside its support a density may be NaN or negative; both read as 0."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator
from scipy import special

from engine.arrays import Array
from engine.inputs.law import Parametric, scores_of


def _bell(z: Array) -> Array:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


class Bounded(Parametric):
    """A family on [low, high]."""

    low: float
    high: float

    @model_validator(mode="after")
    def _keeps_some_probability(self) -> Self:
        if not 0 < self.width < np.inf:
            raise ValueError("low must be less than high")
        self._check_shape()
        return super()._keeps_some_probability()  # type: ignore[operator]

    def _check_shape(self) -> None:
        """Raise ValueError if the other parameters do not suit the bounds."""

    @property
    def width(self) -> float:
        return self.high - self.low

    def _fraction(self, x: Array) -> Array:
        return np.clip((x - self.low) / self.width, 0, 1)

    def _within(self, x: Array, density: Array | float) -> Array:
        return np.where((self.low <= x) & (x <= self.high), density, 0.0)


class Uniform(Bounded):
    """The uniform distribution from `low` to `high`."""

    family: Literal["uniform"] = "uniform"

    def _quantile(self, u: Array) -> Array:
        return self.low + self.width * u

    def _cdf(self, x: Array) -> Array:
        return self._fraction(x)

    def _density(self, x: Array) -> Array:
        return self._within(x, 1 / self.width)


class LogUniform(Bounded):
    """The distribution whose logarithm is uniform.

    Attributes
    ----------
    low, high
        The positive bounds of the value itself, not of its logarithm.
    """

    family: Literal["log-uniform"] = "log-uniform"
    low: PositiveFloat

    @property
    def logarithmic(self) -> bool:
        return True

    def _quantile(self, u: Array) -> Array:
        return self.low * np.exp(np.log(self.high / self.low) * u)

    def _cdf(self, x: Array) -> Array:
        return np.log(np.clip(x, self.low, self.high) / self.low) / np.log(self.high / self.low)

    def _density(self, x: Array) -> Array:
        return self._within(x, 1 / (x * np.log(self.high / self.low)))


class Triangular(Bounded):
    """The triangular distribution from `low` to `high`, whose density peaks at `mode`."""

    family: Literal["triangular"] = "triangular"
    mode: float

    def _check_shape(self) -> None:
        if not self.low <= self.mode <= self.high:
            raise ValueError("mode must lie between low and high")

    @property
    def _peak(self) -> float:
        return min(max((self.mode - self.low) / self.width, 1e-15), 1 - 1e-15)

    def _quantile(self, u: Array) -> Array:
        c = self._peak
        return self.low + self.width * np.where(u < c, np.sqrt(u * c), 1 - np.sqrt((1 - u) * (1 - c)))

    def _cdf(self, x: Array) -> Array:
        t, c = self._fraction(x), self._peak
        return np.where(t < c, t * t / c, 1 - (1 - t) ** 2 / (1 - c))

    def _density(self, x: Array) -> Array:
        t, c = self._fraction(x), self._peak
        return 2 * np.minimum(t / c, (1 - t) / (1 - c)) / self.width


class Beta(Bounded):
    """The beta distribution, stretched from `low` to `high`.

    Attributes
    ----------
    alpha, beta
        The shapes: the density goes as (x − low)^(alpha − 1) · (high − x)^(beta − 1).
    """

    family: Literal["beta"] = "beta"
    low: float = 0.0
    high: float = 1.0
    alpha: PositiveFloat
    beta: PositiveFloat
    costly: ClassVar[bool] = True

    def _quantile(self, u: Array) -> Array:
        return self.low + self.width * special.betaincinv(self.alpha, self.beta, u)

    def _cdf(self, x: Array) -> Array:
        return special.betainc(self.alpha, self.beta, self._fraction(x))

    def _density(self, x: Array) -> Array:
        t = self._fraction(x)
        kernel = special.xlogy(self.alpha - 1, t) + special.xlogy(self.beta - 1, 1 - t)
        return self._within(x, np.exp(kernel - special.betaln(self.alpha, self.beta)) / self.width)


class _FromScores(Parametric):
    """A family that is a simple function of the normal score."""

    def _at_scores(self, z: Array) -> Array:
        raise NotImplementedError

    def _quantile(self, u: Array) -> Array:
        return self._at_scores(special.ndtri(u))

    def quick_quantile(self, u: Array, scores: Array | None = None) -> Array:
        if self.truncated:
            return self.quantile(u)
        return self._at_scores(scores_of(u) if scores is None else scores)


class Normal(_FromScores):
    """The normal distribution with this `mean` and standard deviation `sd`.

    Attributes
    ----------
    minimum, maximum
        Where to truncate it, if at all. The other parameters are those of the untruncated law.
    """

    family: Literal["normal"] = "normal"
    mean: float
    sd: PositiveFloat = Field(title="Standard deviation")

    def _at_scores(self, z: Array) -> Array:
        return self.mean + self.sd * z

    def _cdf(self, x: Array) -> Array:
        return special.ndtr((x - self.mean) / self.sd)

    def _density(self, x: Array) -> Array:
        return _bell((x - self.mean) / self.sd) / self.sd


class LogNormal(_FromScores):
    """The distribution whose logarithm is normal.

    Attributes
    ----------
    median
        Of the value itself, not of its logarithm.
    log_sd
        The standard deviation of the natural logarithm.
    """

    family: Literal["log-normal"] = "log-normal"
    median: PositiveFloat
    log_sd: PositiveFloat = Field(title="SD of the logarithm")

    @property
    def logarithmic(self) -> bool:
        return True

    def _at_scores(self, z: Array) -> Array:
        return self.median * np.exp(self.log_sd * z)

    def _cdf(self, x: Array) -> Array:
        return special.ndtr(np.log(np.maximum(x, 0) / self.median) / self.log_sd)

    def _density(self, x: Array) -> Array:
        return _bell(np.log(x / self.median) / self.log_sd) / (x * self.log_sd)


class Gamma(Parametric):
    """The gamma distribution.

    Attributes
    ----------
    shape, scale
        The density goes as x^(shape − 1) · exp(−x / scale), so the mean is shape × scale.
    """

    family: Literal["gamma"] = "gamma"
    shape: PositiveFloat
    scale: PositiveFloat
    costly: ClassVar[bool] = True

    def _quantile(self, u: Array) -> Array:
        return self.scale * special.gammaincinv(self.shape, u)

    def _cdf(self, x: Array) -> Array:
        return special.gammainc(self.shape, np.maximum(x, 0) / self.scale)

    def _density(self, x: Array) -> Array:
        t = x / self.scale
        return (t >= 0) * np.exp(special.xlogy(self.shape - 1, t) - t - special.gammaln(self.shape)) / self.scale


class Weibull(Parametric):
    """The Weibull distribution.

    Attributes
    ----------
    shape, scale
        The chance of exceeding x is exp(−(x / scale)^shape).
    """

    family: Literal["weibull"] = "weibull"
    shape: PositiveFloat
    scale: PositiveFloat

    def _quantile(self, u: Array) -> Array:
        return self.scale * (-np.log1p(-u)) ** (1 / self.shape)

    def _cdf(self, x: Array) -> Array:
        return -np.expm1(-((np.maximum(x, 0) / self.scale) ** self.shape))

    def _density(self, x: Array) -> Array:
        t = x / self.scale
        return (t >= 0) * self.shape / self.scale * t ** (self.shape - 1) * np.exp(-(t**self.shape))


class Gumbel(Parametric):
    """The Gumbel distribution: the law of maxima.

    Attributes
    ----------
    location, scale
        The chance of staying under x is exp(−exp((location − x) / scale)), so `location` is the mode.
    """

    family: Literal["gumbel"] = "gumbel"
    location: float
    scale: PositiveFloat

    def _quantile(self, u: Array) -> Array:
        return self.location - self.scale * np.log(-np.log(u))

    def _cdf(self, x: Array) -> Array:
        return np.exp(-np.exp((self.location - x) / self.scale))

    def _density(self, x: Array) -> Array:
        t = (self.location - x) / self.scale
        return np.exp(t - np.exp(t)) / self.scale


class Exponential(Parametric):
    """The exponential distribution with this `mean`, which is one over its rate."""

    family: Literal["exponential"] = "exponential"
    mean: PositiveFloat

    def _quantile(self, u: Array) -> Array:
        return -self.mean * np.log1p(-u)

    def _cdf(self, x: Array) -> Array:
        return -np.expm1(-np.maximum(x, 0) / self.mean)

    def _density(self, x: Array) -> Array:
        return (x >= 0) * np.exp(-x / self.mean) / self.mean
