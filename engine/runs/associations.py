"""Quick measures of how columns depend on one another. They guide the proposal of roles and are no result."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.arrays import Array
from engine.designs.design import Design
from engine.designs.points import Points
from engine.runs.table import Column
from engine.scaling import mid_ranks

MOST_ROWS = 1000
FEWEST_ROWS = 15
_DEGREE, _TREND_ROWS = 3, 20_000
_SIGNIFICANT = 21.0  # chi-squared on three degrees of freedom, p = 1e-4


def subsample(rows: int, most: int) -> Array:
    """Choose at most `most` rows at random: the same sorted ones every time."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def design_of(columns: Sequence[Column], rows: Array) -> Design:
    """The design that some columns form in some rows, whatever their roles turn out to be."""
    x = np.nan_to_num(np.column_stack([column.values[rows] for column in columns]))
    return Design(Points.of(x), tuple(column.kind == "category" for column in columns), rows + 1)


def ranks(values: Array) -> Array:
    """Mid-ranks in (-1, 1), with 0 for a missing value."""
    finite = np.isfinite(values)
    result = np.zeros(len(values))
    result[finite] = 2 * mid_ranks(values[finite]) - 1
    return result


def unit_length(values: Array) -> Array:
    """Centre the values and scale them to unit length, with 0 for a missing value."""
    finite = np.isfinite(values)
    scaled = np.where(finite, values, 0) / (np.abs(values[finite]).max(initial=0) or 1)
    centred = np.where(finite, scaled - scaled.sum() / max(1, finite.sum()), 0)
    return centred / (np.linalg.norm(centred) or 1) if len(np.unique(values[finite])) > 1 else 0 * centred


def _orthonormal(features: Array) -> Array:
    """A basis for the centred features."""
    centred = features - features.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    keep = variances > 1e-12 * max(variances[-1], 1e-12)
    return centred @ (directions[:, keep] / np.sqrt(variances[keep]))


@dataclass(frozen=True, eq=False)
class Profile:
    """A column's values in the forms that the fits use. Every form is centred and of unit length."""

    rank: Array
    curves: Array  # three smooth functions of the rank, or of the category; zeros where there are fewer
    linear: Array
    logarithm: Array

    @classmethod
    def of(cls, column: Column, rows: Array) -> Profile:
        values = column.values[rows]
        rank = ranks(values)
        if column.kind == "category":
            levels, counts = np.unique(values, return_counts=True)
            features = (values[:, None] == levels[np.argsort(-counts)[:_DEGREE]]).astype(float)
        else:
            features = rank[:, None] ** np.arange(1, _DEGREE + 1)
        basis = _orthonormal(features)
        curves = np.pad(basis, [(0, 0), (0, _DEGREE - basis.shape[1])])
        one_sign = not (np.any(values >= 0) and np.any(values <= 0))
        return cls(
            unit_length(rank), curves, unit_length(values), unit_length(np.log(abs(values)) if one_sign else values)
        )


class Associations:
    """Pairwise dependence between a growing list of columns."""

    def __init__(self, rows: int, most_columns: int) -> None:
        self.rows = rows
        self.profiles: list[Profile] = []
        self.strength = np.zeros((most_columns, most_columns))  # the larger R² of either one's rank on the other
        self.linear = np.zeros((most_columns, most_columns))  # squared rank correlation
        self.any = np.zeros((most_columns, most_columns))  # also sees dependence in the spread
        self._forms = np.zeros((most_columns, 1 + _DEGREE, rows))

    def add(self, profile: Profile) -> int:
        j = len(self.profiles)
        self.profiles.append(profile)
        self._forms[j] = np.vstack([profile.rank, profile.curves.T])
        squares = (self._forms[:j].reshape(-1, self.rows) @ self._forms[j].T).reshape(j, 1 + _DEGREE, 1 + _DEGREE) ** 2
        self.strength[j, :j] = self.strength[:j, j] = np.maximum(squares[:, 0, 1:].sum(1), squares[:, 1:, 0].sum(1))
        self.linear[j, :j], self.any[j, :j] = squares[:, 0, 0], squares[:, 1:, 1:].sum(axis=(1, 2))
        return j

    def is_dependent(self, j: int, others: list[int]) -> bool:
        """Whether column j depends on one of the others, or a little on many."""
        if not others:
            return False
        count, allowance = len(others), 2 * np.log(len(others))
        return bool(
            self.rows * self.strength[j, others].max() > min(_SIGNIFICANT + allowance, 0.7 * self.rows)
            or self.rows * self.any[j, others].max() > 34 + allowance
            or self.rows * self.linear[j, others].sum() > count + 4 * np.sqrt(2 * count) + 8
        )

    def strongest(self, j: int, others: list[int]) -> list[int]:
        return sorted(others, key=lambda other: -self.strength[j, other])

    def independent_among(self, columns: list[int]) -> list[int]:
        """The first column, and each later one that is independent of all those kept."""
        kept: list[int] = []
        for column in columns:
            if np.all(self.strength[column, kept] < max(14 / self.rows, 0.02)):
                kept.append(column)
        return kept

    def explained(self, j: int, predictors: list[int]) -> float:
        """Leave-one-out R² of column j, by the best of a few regressions. Earlier predictors get more detail."""
        target = self.profiles[j]
        targets = np.column_stack([target.rank, target.linear, target.logarithm])
        room = max(2, self.rows // 3)
        chosen = [self.profiles[k] for k in predictors[:room]]
        leading = chosen[:8]
        smooth = [form for p in leading for form in (p.linear, p.logarithm, *p.curves.T)]
        products = [unit_length(a.rank * b.rank) for a, b in combinations(leading, 2)]
        rest = [p.linear for p in chosen[8:]]
        designs = [[p.linear for p in chosen], [p.logarithm for p in chosen], smooth + rest, smooth + products + rest]
        designs.append(
            [form for p in leading for form in p.curves.T] + [p.rank for p in chosen[8:]]
        )  # if some are wild
        return max(_held_out_fit(np.column_stack(design[:room]), targets) for design in designs)

    def is_linear(self, j: int, predictors: list[int]) -> Array | None:
        """The coefficients, if column j is exactly a linear function of the predictors."""
        x, y = np.column_stack([self.profiles[k].linear for k in predictors]), self.profiles[j].linear
        coefficients = np.linalg.lstsq(x, y)[0]
        return coefficients if np.linalg.norm(y - x @ coefficients) < 1e-3 else None


def _held_out_fit(features: Array, targets: Array) -> float:
    basis = _orthonormal(features)
    leverage = np.minimum((basis**2).sum(axis=1) + 1 / len(basis), 0.999)
    residuals = (targets - basis @ (basis.T @ targets)) / (1 - leverage[:, None])
    return max(0.0, 1 - float((residuals**2).sum(axis=0).min()))


def follows_trend(output: Array, steps: Array) -> bool:
    """Whether the output's mean rank at each step changes smoothly from step to step."""
    rows = subsample(len(steps), _TREND_ROWS)
    count, smooth, serial = _trend(ranks(output[rows]), steps[rows])
    return count * smooth > min(14, 0.8 * count) or serial * np.sqrt(count) > 3.5


def varies_along(output: Array, steps: Array, partners: Sequence[Array]) -> bool:
    """Whether the output's mean, its spread or its slope on one of the `partners` changes smoothly along the steps."""
    rows = subsample(len(steps), _TREND_ROWS)
    own = ranks(output[rows])
    trends = (_trend(each, steps[rows]) for each in (abs(own), *(own * ranks(other[rows]) for other in partners)))
    return follows_trend(output, steps) or any(count * smooth > _SIGNIFICANT + 4 for count, smooth, _ in trends)


def _trend(values: Array, steps: Array) -> tuple[int, float, float]:
    """Count the steps. Of the means at each, give the share that a cubic explains, and the serial correlation."""
    _, position, counts = np.unique(steps, return_inverse=True, return_counts=True)
    means = unit_length(np.bincount(position, values) / counts)
    along = np.linspace(-1, 1, len(means))[:, None] ** np.arange(1, _DEGREE + 1)
    return len(means), float(np.sum((_orthonormal(along).T @ means) ** 2)), float(means[1:] @ means[:-1])


def differs_by_level(output: Array, levels: Array) -> bool:
    """Whether the output surely differs between a column's levels, by the Kruskal–Wallis test."""
    from scipy.special import chdtrc

    rows = subsample(len(levels), _TREND_ROWS)
    _, position, counts = np.unique(levels[rows], return_inverse=True, return_counts=True)
    statistic = len(rows) * np.sum(np.bincount(position, unit_length(ranks(output[rows]))) ** 2 / counts)
    return bool(chdtrc(len(counts) - 1, statistic) < 1e-4)
