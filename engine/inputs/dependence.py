"""Finding which inputs depend on each other, and whether a Gaussian copula describes them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri, ndtri

from engine.arrays import Array
from engine.inputs.copula import CorrelationEvidence, chances_of_correlation
from engine.inputs.marginals import Marginal
from engine.inputs.neighbours import standardised
from engine.scaling import mid_ranks

_FALSE_CORRELATION = 0.01  # how often independent inputs may be found correlated, over all pairs together
_FALSE_IRREGULARITY = 0.001  # the same for leaving the Gaussian copula, which costs more when it is wrong
_NEGLIGIBLE = 0.01  # a squared association this small, about 0.005 nats, is no reason to leave it
_TIGHT, _RIDGE = 100.0, 1e-9  # the others leave under a hundredth of an input's variance; rounding
_MOST_CATEGORIES = 12  # rarer categories are pooled


@dataclass(frozen=True, eq=False)
class Dependence:
    """How the inputs depend on each other in the runs, as matrices over pairs.

    `irregular` pairs are dependent in a way that no correlation expresses.
    """

    scores: Array
    correlation: Array
    chances: Array
    irregular: Array
    counts: Array  # of independent pairs of values

    @classmethod
    def of(cls, values: Array, laws: Sequence[Marginal], counts: Array, planned: bool = False) -> Dependence:
        """Estimate the dependence from the design points, shape (inputs, points).

        Of `planned` points, only exact relations are believed.
        """
        inputs, points = values.shape
        levels = np.array([mid_ranks(row) for row in values])
        scores = standardised(ndtri(levels))
        correlation = scores @ scores.T / points
        np.fill_diagonal(correlation, 1)
        pairs, others = max(inputs * (inputs - 1) // 2, 1), ~np.eye(inputs, dtype=bool)
        shapes = [
            _indicators(u) if law.family == "categorical" else _curves(u) for u, law in zip(levels, laws, strict=True)
        ]
        believed = np.full_like(counts, 3) if planned else counts
        associated = _associated(shapes, shapes, pairs, believed) & others

        smooth = np.array([not law.discrete for law in laws])
        eligible = np.outer(smooth, smooth) & others
        strength = np.arctanh(np.minimum(abs(correlation), 1 - 1e-12)) * np.sqrt(np.maximum(believed - 3, 0))
        clear = strength > -ndtri(_FALSE_CORRELATION / (2 * pairs))
        chances = np.eye(inputs)
        if (clear & eligible).any():
            chances[eligible] = chances_of_correlation(correlation, believed)[eligible]
        ordered = np.array([law.family != "categorical" for law in laws])
        certain = (strength > -ndtri(_FALSE_IRREGULARITY / (2 * pairs))) & (correlation**2 > _NEGLIGIBLE)
        associated |= certain & np.outer(ordered, ordered) & others
        bound = _bound_together(np.where(ordered[:, None], values, 0), correlation, counts)
        found = cls(scores, correlation, chances, associated & (chances <= 0.5) | bound, counts)
        return found._isolating(found.linked & (associated | clear | bound))

    def _isolating(self, firm: Array) -> Dependence:
        """Drop the doubtful links of non-Gaussian groups, which would drag other inputs onto the observed design."""
        chances = self.chances.copy()
        for members in components(firm):
            if not self.is_gaussian(members):
                inside = np.isin(np.arange(len(firm)), members)
                chances[np.not_equal.outer(inside, inside)] = 0
        return replace(self, chances=chances)

    @property
    def linked(self) -> Array:
        return (self.chances > 0.5) | self.irregular

    def could_have(self, stated: Array) -> bool:
        """Whether the runs agree with these correlations, which are NaN or zero where none is stated."""
        gaps = np.ptp(np.arctanh(np.clip([stated, self.correlation], -0.999, 0.999)), axis=0)
        return not (gaps * np.sqrt(self.counts) > 4)[np.nan_to_num(stated) != 0].any()

    def evidence(self, members: tuple[int, ...], declared: Array) -> CorrelationEvidence:
        block = np.ix_(members, members)
        return CorrelationEvidence(self.correlation[block], self.chances[block], self.count(members), declared[block])

    def count(self, members: tuple[int, ...]) -> int:
        """The fewest independent pairs of values that any two of these inputs have."""
        return round(self.counts[np.ix_(members, members)].min())

    def is_gaussian(self, members: tuple[int, ...]) -> bool:
        """Whether a Gaussian copula fits.

        If so, what the other members leave unexplained of one is independent of them all.
        """
        block, points = np.ix_(members, members), self.count(members)
        correlation, scores = self.correlation[block], self.scores[list(members)]
        if self.irregular[block].any() or abs(np.triu(correlation, 1)).max() > 0.9999:
            return False
        if points < 3 * len(members):
            return True
        residuals = np.linalg.solve(correlation + 1e-9 * np.eye(len(members)), scores)
        left, right = ([_curves(mid_ranks(row)) for row in rows] for rows in (residuals, scores))
        associated = _associated(left, right, len(members) ** 2, np.full(correlation.shape, points))
        return not (associated & ~np.eye(len(members), dtype=bool)).any()


def _bound_together(values: Array, correlation: Array, counts: Array) -> Array:
    """The pairs within a linear relation, such as shares that add up to one, that normal scores would loosen.

    Among many inputs such a relation leaves every pair nearly uncorrelated.
    """
    scaled, identity = standardised(values / (abs(values).max(axis=1, keepdims=True) + 1e-300)), np.eye(len(values))
    exact = np.linalg.inv(scaled @ scaled.T / scaled.shape[1] + _RIDGE * identity)
    tightness, on_scores = np.diag(exact), np.diag(np.linalg.inv(correlation + _RIDGE * identity))
    # Inputs with as few draws as this one can fit it by chance, so the less freedom they leave, the more is asked.
    draws = np.diag(counts)
    freedom = draws - np.count_nonzero(draws <= 2 * draws[:, None], axis=1)
    needed = np.maximum(_TIGHT, 10 ** (30 / freedom.clip(1)))
    tight = (freedom >= 5) & (tightness > np.maximum(needed, 4 * on_scores))
    return np.outer(tight, tight) & (exact**2 > 0.25 * np.outer(tightness, tightness)) & (identity == 0)


def components(linked: Array) -> list[tuple[int, ...]]:
    """The groups of two or more inputs that a symmetric matrix of links joins."""
    label = np.arange(len(linked))
    for i, row in enumerate(linked):
        if row[i + 1 :].any():
            label[np.isin(label, label[row])] = label[i]
    groups = [tuple(np.flatnonzero(label == value).tolist()) for value in np.unique(label)]
    return sorted(group for group in groups if len(group) > 1)


def _curves(levels: Array) -> Array:
    t = levels - 0.5
    return _orthonormal(np.array([t, t * t, t * t * t]))


def _indicators(levels: Array) -> Array:
    values, counts = np.unique(levels, return_counts=True)
    return _orthonormal((levels == values[np.argsort(-counts)[:_MOST_CATEGORIES], None]).astype(float))


def _orthonormal(rows: Array) -> Array:
    """Centred unit vectors with the same span; a single zero vector for a constant input."""
    centred = rows - rows.mean(1, keepdims=True)
    sizes, directions = np.linalg.eigh(centred @ centred.T)
    kept = sizes > 1e-10 * sizes[-1] + 1e-20
    return (directions[:, kept] / np.sqrt(sizes[kept])).T @ centred if kept.any() else 0 * centred[:1]


def _associated(left: list[Array], right: list[Array], tests: int, counts: Array) -> Array:
    """Which pairs clearly fail a chi-squared test that all their shape functions are uncorrelated."""
    first, second = np.vstack(left), np.vstack(right)
    rows, columns = (np.array([len(shapes) for shapes in side]) for side in (left, right))
    squares = np.add.reduceat((first @ second.T) ** 2, np.cumsum(rows) - rows, 0)
    squares = np.add.reduceat(squares, np.cumsum(columns) - columns, 1)
    limits = chdtri(np.arange(1, rows.max() * columns.max() + 1), _FALSE_IRREGULARITY / tests)
    # Where both inputs have rare levels, a few chance coincidences would pass for dependence.
    peaks = [np.array([(shapes**2).sum(0).max() for shapes in side]) for side in (left, right)]
    excess = np.sqrt(squares) - np.maximum(np.sqrt(np.outer(*peaks)) * first.shape[1] - 16, 0) / counts
    return (excess > np.sqrt(limits[np.outer(rows, columns) - 1] / counts)) & (squares > _NEGLIGIBLE)
