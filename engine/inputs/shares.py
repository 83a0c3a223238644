"""A block of inputs that are shares of a whole, and follow a Dirichlet law."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import betainc, chdtrc, digamma, zeta

from engine.arrays import Array
from engine.inputs.families import Beta
from engine.inputs.marginals import Marginal

_FEWEST_POINTS = 100  # fewer could not show that another law is needed
_LEVEL = 0.02  # of each test of fit; a law that is wrongly refused only costs precision


@dataclass(frozen=True, eq=False)
class Shares:
    """A block that follows a Dirichlet law. Arrays hold its members only, along their first axis.

    If the members do not fill the `whole`, what they leave has the last of the `sizes`.
    """

    members: tuple[int, ...]
    whole: float
    sizes: Array  # the Dirichlet parameters
    root: Array  # of the posterior covariance of their logarithms

    @classmethod
    def of(cls, members: tuple[int, ...], values: Array) -> Shares | None:
        """Fit the law to independent points (members, points); None if no such law fits them."""
        if values.shape[1] < _FEWEST_POINTS or values.min() < 0:
            return None
        for whole, parts in _completions(values):
            shares = np.maximum(parts, parts[parts > 0].min() / 2)  # a zero was rounded
            shares /= shares.sum(axis=0)
            sizes, covariance = _most_likely(shares)
            if all(_fits(shares[::side], sizes[::side]) for side in (1, -1)):
                return cls(members, whole, sizes, np.linalg.cholesky(covariance))
        return None

    @property
    def marginals(self) -> list[Marginal]:
        own, total = self.sizes[: len(self.members)], self.sizes.sum()
        return [Beta(alpha=size, beta=total - size, low=0, high=self.whole) for size in own]

    def vary(self, rng: np.random.Generator) -> Shares:
        return replace(self, sizes=self.sizes * np.exp(self.root @ rng.standard_normal(len(self.sizes))))

    def sample(self, laws: Sequence[Marginal], u: Array, scores: Array | None) -> Iterator[tuple[Array, Array]]:
        """Each member's values and probability levels."""
        for law, values in zip(laws, self.whole * _broken(self.sizes, u), strict=True):
            yield values, law.cdf(values)

    def given(self, laws: Sequence[Marginal], fixed: Array, x: Array, u: Array) -> Array:
        """The free members (free, B, M), given the mask `fixed`, x (members, B) and u (members, B or 1, M)."""
        rest = np.maximum(self.whole - x[fixed].sum(axis=0), 0)[:, None]
        return rest * _broken(np.delete(self.sizes, np.flatnonzero(fixed)), u[~fixed])


def _broken(sizes: Array, u: Array) -> Array:
    """The first len(u) shares of a Dirichlet law, broken off one after another."""
    shares, rest = np.empty(u.shape), np.ones(u.shape[1:])
    for k, levels in enumerate(u):
        later = sizes[k + 1 :].sum()
        shares[k] = rest * (Beta(alpha=sizes[k], beta=later).quick_quantile(levels) if later else 1)
        rest = rest - shares[k]
    return shares


def _completions(values: Array) -> Iterator[tuple[float, Array]]:
    """Each whole that the values could be shares of, with all its parts."""
    sums = values.sum(axis=0)
    if sums.std() < 0.1 * values.std(axis=1).min():
        yield float(sums.mean()), values
        return
    for whole in 1.0, 100.0, sums.max() * (1 + 1 / values.size):
        if sums.max() <= whole < 10 * sums.max():
            yield float(whole), np.vstack([values, whole - sums])


def _most_likely(shares: Array) -> tuple[Array, Array]:
    """The sizes by Fisher scoring on their logarithms, from their moments; and those logarithms' covariance."""
    means, logs = shares.mean(axis=1), np.log(shares).mean(axis=1)
    sizes = means * max((means * (1 - means)).sum() / shares.var(axis=1).sum() - 1, 0.1)
    for _ in range(20):
        covariance = np.linalg.inv(np.outer(sizes, sizes) * (np.diag(zeta(2, sizes)) - zeta(2, sizes.sum())))
        step = covariance @ (sizes * (logs - digamma(sizes) + digamma(sizes.sum())))
        sizes = sizes * np.exp(step.clip(-1, 1))
    return sizes, covariance / shares.shape[1]


def _fits(shares: Array, sizes: Array) -> bool:
    """Whether the Dirichlet law passes Neyman's smooth test.

    Each share's part of what is left should follow a beta law, independently of the others.
    """
    left, later = (np.cumsum(each[::-1], axis=0)[::-1] for each in (shares, sizes))
    levels = betainc(sizes[:-1, None], later[1:, None], (shares / left)[:-1])
    curves = legvander(2 * levels - 1, 4)[..., 1:] * np.sqrt([3, 5, 7, 9])
    alone = curves.mean(axis=1).ravel()
    paired = np.ravel([first[:, :2].T @ second[:, :2] / len(first) for first, second in combinations(curves, 2)])
    tests = (alone, len(alone) - len(sizes)), (paired, len(paired))
    return all(chdtrc(freedom, shares.shape[1] * means @ means) > _LEVEL for means, freedom in tests if freedom)
