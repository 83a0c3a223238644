"""A block of inputs that keeps the combinations seen in the runs, because no Gaussian copula describes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.inputs.law import EDGE
from engine.inputs.marginals import Marginal
from engine.inputs.neighbours import Neighbours
from engine.recent import Recent

_FEW_COMBINATIONS, _MOST_SUBSETS = 128, 256


@dataclass(frozen=True, eq=False)
class Observed:
    """A block that keeps the runs' combinations. Arrays hold its members only, along their first axis.

    One exact value of a continuous member would identify the whole run, and so seem to carry the other members'
    effects. Its probability level is therefore resolved only to one of about √rows `classes`.
    """

    members: tuple[int, ...]
    values: Array
    classes: Array
    weights: Array
    categories: Array  # which members are unordered
    balanced: bool  # every combination recurs equally often: a planned design, with nothing to vary
    sampled: bool  # the combinations are a sample of many more, and not a few that are all there are
    neighbours: Recent[Neighbours]  # by fixed members; shared among draws

    @classmethod
    def of(cls, members: tuple[int, ...], values: Array, laws: Sequence[Marginal]) -> Observed:
        values = values[:, np.lexsort(values[::-1])]
        rows = values.shape[1]
        classes = np.array([np.searchsorted(np.sort(column), column) for column in values])
        for j, law in enumerate(laws):
            coarse = classes[j] if law.discrete else classes[j] * int(np.sqrt(rows)) // rows
            classes[j] = np.unique(coarse, return_inverse=True)[1]
        counts = np.unique(values, axis=1, return_counts=True)[1]
        categories = np.array([law.family == "categorical" for law in laws])
        balanced = bool(1 < counts.min() == counts.max())
        sampled = len(counts) > _FEW_COMBINATIONS or not all(law.discrete for law in laws)
        neighbours = Recent[Neighbours](max(_MOST_SUBSETS, 3 * len(members)))
        return cls(members, values, classes, np.full(rows, 1 / rows), categories, balanced, sampled, neighbours)

    def vary(self, rng: np.random.Generator) -> Observed:
        """Reweight the rows by the Bayesian bootstrap."""
        return self if self.balanced else replace(self, weights=rng.dirichlet(np.ones(len(self.weights))))

    def sample(self, laws: Sequence[Marginal], u: Array, scores: Array | None) -> Iterator[tuple[Array, Array]]:
        """Each member's values and probability levels."""
        ends = np.cumsum(self.weights)
        rows = np.searchsorted(ends[:-1], u[0], "right")
        left = (ends[rows] - u[0]) / self.weights[rows]  # what choosing the row leaves of u[0] is uniform again
        for values, classes, within in zip(self.values, self.classes, [left, *u[1:]], strict=True):
            masses, chosen = np.bincount(classes, self.weights), classes[rows]
            yield values[rows], np.clip(np.cumsum(masses)[chosen] - within * masses[chosen], EDGE, 1 - EDGE)

    def given(self, laws: Sequence[Marginal], fixed: Array, x: Array, u: Array) -> Array:
        """The free members (free, B, M), given the mask `fixed`, x (members, B) and u (members, B or 1, M)."""
        discrete = np.array([law.discrete for law in laws])
        make = partial(Neighbours, self.values, fixed, discrete, self.categories)
        return self.neighbours.get(fixed.tobytes(), make).draw(x, u[~fixed][0])
