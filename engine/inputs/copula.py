"""A block of inputs joined by a Gaussian copula, and the sparse estimate of its correlations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtr

from engine.arrays import Array
from engine.inputs.law import scores_of
from engine.inputs.marginals import Marginal

_SLAB_SD = 0.4  # the prior spread of a real correlation, on Fisher's scale


def chances_of_correlation(correlation: Array, counts: Array) -> Array:
    """For each pair, the posterior probability that its correlation is not zero, given its independent `counts`.

    The share of correlated pairs is learned from all of them, which allows for their number.
    """
    noise = 1 / np.maximum(counts - 3, 1)
    fisher = np.arctanh(np.clip(correlation, -1 + 1e-12, 1 - 1e-12))
    log_factor = 0.5 * (fisher**2 * (1 / noise - 1 / (noise + _SLAB_SD**2)) - np.log1p(_SLAB_SD**2 / noise))
    pairs = log_factor[np.triu_indices(len(correlation), 1)]
    share = 0.5
    for _ in range(20):
        share = (expit(pairs + logit(share)).sum() + 0.5) / (len(pairs) + 2)
    return expit(log_factor + logit(share))


@dataclass(frozen=True, eq=False)
class CorrelationEvidence:
    """What the runs say about a block's correlations. `declared` is NaN where they are to be believed."""

    correlation: Array
    chances: Array
    points: int
    declared: Array

    def estimate(self) -> Array:
        return self._thinned(self._regular, self.chances > 0.5)

    def draw(self, rng: np.random.Generator) -> Array:
        """A Wishart draw about the runs' correlations, in which each pair survives with its chance of being real."""
        size = len(self.correlation)
        factor = np.tril(rng.standard_normal((size, size)), -1)
        factor += np.diag(np.sqrt(rng.chisquare(max(self.points, size + 2) - np.arange(size))))
        root = np.linalg.cholesky(self._regular) @ factor
        root /= np.linalg.norm(root, axis=1, keepdims=True)
        kept = np.triu(rng.random((size, size)) < self.chances)
        return self._thinned(root @ root.T, kept | kept.T)

    @cached_property
    def _regular(self) -> Array:
        """The correlation matrix, made positive definite even with fewer points than inputs."""
        ridge = 1e-6 if self.points > 2 * len(self.correlation) else 0.05
        return (1 - ridge) * self.correlation + ridge * np.eye(len(self.correlation))

    def _thinned(self, full: Array, kept: Array) -> Array:
        """Zero the pairs not kept and impose the declared ones, as far as a sound matrix allows."""
        is_open = np.isnan(self.declared)
        # Among closely tied inputs a small correlation matters: no direction may lose more than noise explains.
        floor = 0.5 / (1 + np.sqrt(len(full) / self.points)) ** 2 * full
        for dropped in (1, 0.5, 0.25, 0):
            sparse = np.where(kept, full, (1 - dropped) * full)
            if _is_positive(sparse - floor):
                break
        for believed in (1, 0.9, 0.7, 0.5, 0.25, 0):
            matrix = np.where(is_open, believed * sparse, self.declared)
            if _is_positive(matrix):
                break
        return matrix


def _is_positive(matrix: Array) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > 1e-12)


@dataclass(frozen=True, eq=False)
class Copula:
    """A Gaussian copula of a block. Arrays passed to its methods hold only the members, along their first axis."""

    members: tuple[int, ...]
    correlation: Array
    evidence: CorrelationEvidence | None = None

    def vary(self, rng: np.random.Generator) -> Copula:
        return self if self.evidence is None else replace(self, correlation=self.evidence.draw(rng))

    def sample(self, laws: Sequence[Marginal], u: Array, scores: Array | None) -> Iterator[tuple[Array, Array]]:
        """Each member's values and probability levels."""
        scores = scores_of(u) if scores is None else scores
        for j, (law, row) in enumerate(zip(laws, np.linalg.cholesky(self.correlation), strict=True)):
            z = row[: j + 1] @ scores[: j + 1]
            levels = ndtr(z) if j else u[0]
            yield law.quick_quantile(levels, z), levels

    def given(self, laws: Sequence[Marginal], fixed: Array, x: Array, u: Array) -> Array:
        """The free members (free, B, M), given the mask `fixed`, x (members, B) and u (members, B or 1, M)."""
        held, free = np.flatnonzero(fixed).tolist(), np.flatnonzero(~fixed).tolist()
        across = self.correlation[np.ix_(held, free)]
        slopes = np.linalg.solve(self.correlation[np.ix_(held, held)], across)
        root = np.linalg.cholesky(self.correlation[np.ix_(free, free)] - across.T @ slopes)
        known = np.array(np.broadcast_arrays(*(_score(laws[j], x[j, :, None], u[j]) for j in held)))
        z = np.tensordot(slopes.T, known, 1) + np.tensordot(root, scores_of(u[free]), 1)
        return np.array([laws[j].quick_quantile(ndtr(row), row) for j, row in zip(free, z, strict=True)])


def _score(law: Marginal, x: Array, u: Array) -> Array:
    """Find normal scores. A discrete value fixes its score only to an interval, within which u places it."""
    return scores_of(law.cdf(x) - u * law.density(x) if law.discrete else law.cdf(x))
