"""What every law of one input offers, and truncation for the continuous ones."""

from abc import abstractmethod
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator
from scipy.special import ndtr, ndtri

from engine.arrays import Array
from engine.record import Record

EDGE = 1e-12  # levels stay this far inside (0, 1), so that quantiles are finite
_TABLE_SCORES = np.linspace(-5, 5, 161)


def scores_of(levels: ArrayLike) -> Array:
    """The finite normal scores of probability levels."""
    return ndtri(np.clip(levels, EDGE, 1 - EDGE))


class InputLaw(Record):
    """The law of one input. `discrete` ones have a few values; a model should work on log x for `logarithmic` ones."""

    family: str
    discrete: ClassVar[bool] = False

    @classmethod
    def parameters(cls) -> tuple[str, ...]:
        """The fields that define a member of the family, truncation aside."""
        return tuple(name for name in cls.model_fields if name not in ("family", "minimum", "maximum"))

    @property
    def logarithmic(self) -> bool:
        return False

    @abstractmethod
    def quantile(self, u: ArrayLike) -> Array: ...

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Array: ...

    @abstractmethod
    def density(self, x: ArrayLike) -> Array:
        """The density at x or, for a discrete law, the probability of exactly x."""

    @abstractmethod
    def describe(self) -> str: ...

    def quick_quantile(self, u: Array, scores: Array | None = None) -> Array:
        """The quantile by the cheapest route good enough for integration. `scores` are u's normal scores, if known."""
        return self.quantile(u)


class Parametric(InputLaw):
    """A continuous family, optionally truncated to [minimum, maximum]. Subclasses give the untruncated law."""

    minimum: float | None = Field(None, title="Truncate below")
    maximum: float | None = Field(None, title="Truncate above")
    costly: ClassVar[bool] = False  # the quantile needs a root search

    @abstractmethod
    def _quantile(self, u: Array) -> Array: ...

    @abstractmethod
    def _cdf(self, x: Array) -> Array: ...

    @abstractmethod
    def _density(self, x: Array) -> Array: ...

    @model_validator(mode="after")
    def _keeps_some_probability(self) -> Self:
        if self.truncated and not self._kept()[1] > 1e-9:
            raise ValueError("no probability is left between minimum and maximum")
        return self

    @property
    def truncated(self) -> bool:
        return self.minimum is not None or self.maximum is not None

    @property
    def _limits(self) -> tuple[float, float]:
        return -np.inf if self.minimum is None else self.minimum, np.inf if self.maximum is None else self.maximum

    def _kept(self) -> tuple[float, float]:
        """The probability cut off below, and the probability that remains."""
        if not self.truncated:
            return 0.0, 1.0
        with np.errstate(all="ignore"):
            below, up_to = self._cdf(np.array(self._limits))
        return below, up_to - below

    def quantile(self, u: ArrayLike) -> Array:
        if not self.truncated:
            return self._quantile(np.clip(u, EDGE, 1 - EDGE))
        below, kept = self._kept()
        return np.clip(self._quantile(np.clip(below + kept * np.asarray(u), 1e-300, 1 - 1e-16)), *self._limits)

    def cdf(self, x: ArrayLike) -> Array:
        below, kept = self._kept()
        with np.errstate(all="ignore"):
            return np.clip((self._cdf(np.asarray(x, float)) - below) / kept, 0, 1)

    def density(self, x: ArrayLike) -> Array:
        values, (low, high) = np.asarray(x, float), self._limits
        with np.errstate(all="ignore"):
            density = self._density(values) / self._kept()[1]
        return np.where((low <= values) & (values <= high) & (density > 0), density, 0.0)  # NaN: outside the support

    def quick_quantile(self, u: Array, scores: Array | None = None) -> Array:
        if not self.costly or u.size < len(_TABLE_SCORES):
            return self.quantile(u)
        table = _tabulated(self)
        scores = scores_of(u) if scores is None else scores
        place = np.clip((scores - _TABLE_SCORES[0]) / (_TABLE_SCORES[1] - _TABLE_SCORES[0]), 0, len(table) - 1 - 1e-9)
        cell = place.astype(np.intp)
        return table[cell] + (place - cell) * np.diff(table)[cell]

    def describe(self) -> str:
        fields = (*self.parameters(), "minimum", "maximum")
        shown = [
            f"{name.replace('_', ' ')} {value:.4g}" for name in fields if (value := getattr(self, name)) is not None
        ]
        return f"{self.family} ({', '.join(shown)})"


@lru_cache(4096)  # every draw has its own laws, and every question asks for them again
def _tabulated(law: Parametric) -> Array:
    return law.quantile(ndtr(_TABLE_SCORES))
