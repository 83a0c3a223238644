"""The law of some inputs of an observed design given the others, from the runs that agree or nearly agree on those."""

import numpy as np

from engine.arrays import Array

_EXACT = 1e-5  # the share of variance that a relation may leave unexplained, through rounding, and count as exact
_MOST_NEIGHBOURS = 32
_BUDGET = 10_000_000  # values stored when each member of a block in turn is free; wide blocks use fewer rows


class Neighbours:
    """The law of a block's free members given its fixed ones, from nearby runs.

    `values` is (members, rows); `fixed`, `discrete` and `categories` are masks over the members.
    """

    def __init__(self, values: Array, fixed: Array, discrete: Array, categories: Array) -> None:
        from scipy.spatial import KDTree

        step = -(-values.shape[1] // max(_BUDGET // len(values) ** 2, 100))
        values = values[:, ::step]
        self.fixed, self.held, self.free = fixed, values[fixed], values[~fixed]
        self.sorted, self.categories = np.sort(self.held), categories[fixed]
        self.tree = KDTree(self._place(self.held))
        count = int(np.clip(np.sqrt(self.tree.n), 2, _MOST_NEIGHBOURS))
        self._near, self._known = np.zeros((self.tree.n, count), np.int32), np.zeros(self.tree.n, bool)
        _, self.groups, self.sizes = np.unique(self.held, axis=1, return_inverse=True, return_counts=True)
        self.by_group, self.starts = np.argsort(self.groups, kind="stable"), np.cumsum(self.sizes) - self.sizes
        self.recurring = np.mean(self.sizes[self.groups] > 1) > 0.8
        self.determined = np.zeros(len(self.free), bool) if self.recurring else determined(self.held, self.free)
        self.slopes = _regress(self.held, self.free)[0] * np.outer(~discrete[~fixed], ~self.categories)
        if self.tree.n < 2 * len(self.held):  # a trend through so few rows would explain everything
            self.slopes[:] = 0
        self.slopes[self._misleading()] = 0

    def _misleading(self) -> Array:
        """Tell whose trend moves neighbours apart, as one that a far tail has set does."""
        rows = np.arange(0, self.tree.n, 1 + self.tree.n // 500)
        nearest = self.tree.query(self.tree.data[rows], 2)[1][:, 1].clip(max=self.tree.n - 1)
        held, free = (values[:, rows] - values[:, nearest] for values in (self.held, self.free))
        return np.median(abs(free - self.slopes @ held), axis=1) > 2 * np.median(abs(free), axis=1)

    def _place(self, held: Array) -> Array:
        """Coordinates for distances: ranks, but with any two categories further apart than any two ranks."""
        ranks = np.array([np.searchsorted(order, row) for order, row in zip(self.sorted, held, strict=True)])
        return np.where(self.categories[:, None], 2 * held, ranks / self.sorted.shape[1]).T

    def draw(self, x: Array, u: Array) -> Array:
        """The free members (free, B, M) for the points x (members, B), from uniform u (B or 1, M)."""
        held, u = x[self.fixed], np.minimum(u, 1 - 1e-12)
        if self.recurring:
            group = self.groups[self.tree.query(self._place(held))[1]][:, None]
            moved = self._slid(held, self.by_group[self.starts[group] + (u * self.sizes[group]).astype(int)])
        else:
            near = self._nearest(self._place(held))
            picks = (u * near.shape[1]).astype(int)
            if picks.shape[1] > near.shape[1]:
                moved = np.take_along_axis(self._slid(held, near), picks[None], 2)
            else:
                moved = self._slid(held, np.take_along_axis(near, picks, 1))
        moved[self.determined] = x[~self.fixed][self.determined, :, None]
        return moved

    def _nearest(self, places: Array) -> Array:
        """Find each point's neighbours. Most points are runs, whose neighbours are slow to find, and so are kept."""
        distances, runs = self.tree.query(places, distance_upper_bound=1e-12)
        is_run, count = np.isfinite(distances), self._near.shape[1]
        new = np.unique(runs[is_run][~self._known[runs[is_run]]])
        self._near[new] = self.tree.query(self.tree.data[new], count)[1]
        self._known[new] = True
        near = self._near[np.where(is_run, runs, 0)]
        near[~is_run] = self.tree.query(places[~is_run], count)[1]
        return near

    def _slid(self, held: Array, rows: Array) -> Array:
        """Slide neighbours (B, M) along the linear trend, which keeps linear constraints true."""
        moved = self.free[:, rows] + np.tensordot(self.slopes, held[:, :, None] - self.held[:, rows], 1)
        return np.clip(moved, self.free.min(1)[:, None, None], self.free.max(1)[:, None, None])


def determined(held: Array, free: Array) -> Array:
    """Which of `free` are exact functions of `held`: linear or quadratic in the values, their logs or their ranks."""
    both, exact = np.vstack([held, free]), np.zeros(len(free), bool)
    logs = np.array([np.log(row) if row.min() > 0 else row for row in both])
    for scaled in (both, logs, np.array([np.searchsorted(np.sort(row), row) for row in both])):
        terms, targets = np.split(standardised(scaled), [len(held)])
        first, second = np.triu_indices(len(terms))
        if len(first) < min(terms.shape[1] / 4, 100):
            terms = np.vstack([terms, terms[first] * terms[second]])
        if len(terms) + 5 < terms.shape[1]:
            slopes, left = _regress(terms, targets)
            exact |= (left < _EXACT) & _holds_in_bulk(targets - slopes @ terms, scaled[len(held) :])
    return exact


def _holds_in_bulk(residuals: Array, targets: Array) -> Array:
    """Tell whether standardised residuals are small beside most runs' spread, and not only beside a far tail."""
    bulk, misfit = (np.ptp(np.quantile(rows, [0.1, 0.9], axis=1), axis=0) for rows in (targets, residuals))
    share = bulk / _spread(targets)[:, 0]
    return (bulk == 0) | ((share > 1e-6) & (misfit < 0.1 * share))


def standardised(rows: Array) -> Array:
    centred = rows - rows.mean(-1, keepdims=True)
    return centred / _spread(centred)


def _spread(rows: Array) -> Array:
    spread = rows.std(-1, keepdims=True)
    return np.where(spread > 0, spread, 1)


def _regress(terms: Array, targets: Array) -> tuple[Array, Array]:
    """Least-squares slopes (targets, terms), and the share of each target's variance that is left."""
    a, b = standardised(terms), standardised(targets)
    slopes = np.linalg.lstsq(a.T, b.T, rcond=1e-9)[0].T
    return slopes * _spread(targets) / _spread(terms).T, (b - slopes @ a).var(1)
