"""A sparse polynomial summary of how the output's mean follows the inputs, by forward selection.

Neighbour searches fail in many dimensions. They can use this one summary in place of many inputs.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.arrays import Array
from engine.measures.direct.paired import as_points
from engine.measures.direct.panel import Panel
from engine.scaling import standardised, uniform_scores

_DEGREE = 10
_FEW_INPUTS, _MOST_INPUTS = 12, 24
_MOST_TERMS = 48
_MOST_FACTORS = 3
_SHORTLIST = 16  # candidates tried exactly after each scan
_EXACT = 1e-12  # share of the variance that is only rounding

Term = tuple[int, ...]  # the basis functions that it multiplies


@dataclass(frozen=True, eq=False)
class Polynomials:
    functions: Array  # (functions, units), standardised
    owners: Array  # each function's input

    def values(self, terms: list[Term]) -> Array:
        return np.array([self.functions[list(term)].prod(axis=0) for term in terms])

    def inputs(self, term: Term) -> set[int]:
        return set(self.owners[list(term)].tolist())

    def seeds(self) -> list[Term]:
        """What products grow from: the constant, each input's two simplest functions and pairs of few inputs."""
        degrees = np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners)
        linear, simple = (np.flatnonzero(degrees <= most).tolist() for most in (0, 1))
        return [(), *combinations(simple, 1), *(combinations(linear, 2) if len(linear) <= _FEW_INPUTS else ())]


@dataclass(frozen=True, eq=False)
class Trend:
    basis: Polynomials
    target: Array  # (units, columns)
    terms: list[Term]
    coefficients: Array

    @property
    def fitted(self) -> Array:
        return self.basis.values(self.terms).T @ self.coefficients

    @property
    def unexplained(self) -> float:
        return float(((self.target - self.fitted) ** 2).sum() / max(self.target.var(axis=0).sum(), 1e-300))

    def company(self, index: int) -> set[int]:
        """The inputs in the terms that hold this one, itself included; none if the trend does without it."""
        return set().union(*(self.basis.inputs(term) for term in self.terms if index in self.basis.inputs(term)))

    def part(self, index: int) -> Array:
        """The sum of the terms that hold this input."""
        held = np.array([index in self.basis.inputs(term) for term in self.terms])
        return self.basis.values(self.terms).T @ (held[:, None] * self.coefficients)

    def without(self, index: int) -> Trend:
        """Refit the trend without an input, so that inputs which depend on it can stand in for it."""
        if not self.company(index):
            return self
        return fit(self.basis, self.target, [t for t in self.terms if index not in self.basis.inputs(t)], index)


def basis_for(panel: Panel, indices: list[int], target: Array) -> Polynomials:
    """Build the basis of these inputs or, among many, of those that follow the target most, alone or times another."""
    blocks = [_functions(panel.x(index)[0], panel.is_category(index)) for index in indices]
    kept = np.arange(len(blocks))
    if len(blocks) > _MOST_INPUTS:
        leading = np.vstack([np.ones(panel.units), *(block[0] for block in blocks)])
        weighted = np.vstack([leading * column for column in standardised(target).T]).astype(np.float32)
        scores = [np.abs(weighted @ block.T.astype(np.float32)).max() for block in blocks]
        kept = np.sort(np.argsort(scores)[-_MOST_INPUTS:])
    owners = np.repeat(np.array(indices)[kept], [len(blocks[place]) for place in kept])
    return Polynomials(np.vstack([blocks[place] for place in kept]), owners)


def _functions(x: Array, category: bool) -> Array:
    """Build an input's basis functions.

    They are indicators of categories, or else polynomials: of the value if it is spread evenly, else of its rank.
    """
    if category:
        return standardised(as_points(x, category=True)).T
    value, rank = standardised(x), 2 * uniform_scores(x) - 1
    even = np.mean(value * standardised(rank)) > 0.99
    position = 2 * (value - value.min()) / np.ptp(value) - 1 if even else rank
    powers = np.polynomial.legendre.legvander(position, min(_DEGREE, len(np.unique(x)) - 1))[:, 2:]
    return standardised(np.column_stack([value, powers] if even else [value, powers, rank])).T


def fit(
    basis: Polynomials, target: Array, start: list[Term] | None = None, barred: int = -1, worth: float = 1
) -> Trend:
    """Add terms to `start` while they clearly beat what the best of so many candidates gains by luck.

    `worth` is the share of the points that count as independent.
    """
    terms = list(start or [()])
    axes = np.linalg.qr(basis.values(terms).T)[0].T
    residual = target - axes.T @ (axes @ target)
    most, exact = min(_MOST_TERMS, len(target) // 6), _EXACT * (target**2).sum()
    while len(terms) < most and (residual**2).sum() > exact:
        shortlist, candidates = _scan(basis, terms, residual, barred)
        before, directions = len(terms), basis.values(shortlist)
        directions -= directions @ axes.T @ axes
        while len(terms) < most and (residual**2).sum() > exact:
            lengths = np.maximum((directions**2).sum(axis=1), 1e-6 * len(target))
            best = int((((directions @ residual) ** 2).sum(axis=1) / lengths).argmax())
            axis = directions[best] / np.sqrt(lengths[best])
            if worth * _evidence(axis, residual) < 2 * np.log(candidates) + 2 * residual.shape[1] + 2:
                break
            terms.append(shortlist[best])
            axes, residual = np.vstack([axes, axis]), residual - np.outer(axis, axis @ residual)
            directions -= np.outer(directions @ axis, axis)
        if len(terms) == before:
            break
    return Trend(basis, target, terms, np.linalg.lstsq(basis.values(terms).T, target)[0])


def _scan(basis: Polynomials, terms: list[Term], residual: Array, barred: int) -> tuple[list[Term], int]:
    """The products of a present or seed term and one more function that follow the residual best, and of how many."""
    parents = [t for t in dict.fromkeys(basis.seeds() + terms) if len(t) < _MOST_FACTORS]
    parents = [parent for parent in parents if barred not in basis.inputs(parent)]
    values, functions = basis.values(parents).astype(np.float32), basis.functions.astype(np.float32).T
    scores = sum(((values * column) @ functions) ** 2 for column in standardised(residual).T.astype(np.float32))
    scores = scores / (values**2 @ functions**2 + 1e-6)
    scores *= [~np.isin(basis.owners, [barred, *basis.inputs(parent)]) for parent in parents]
    best = np.argsort(scores, axis=None)[: -_SHORTLIST - 1 : -1]
    places = zip(*np.unravel_index(best[scores.flat[best] > 0], scores.shape), strict=True)
    return [tuple(sorted((*parents[row], int(column)))) for row, column in places] or [()], scores.size


def _evidence(axis: Array, residual: Array) -> float:
    """The squared t statistic of a new unit direction: the less of its usual form and that for uneven noise."""
    gain = axis @ residual
    left = ((residual - np.outer(axis, gain)) ** 2).mean(axis=1)
    return float(gain @ gain / max(left.mean(), axis**2 @ left, 1e-300))
