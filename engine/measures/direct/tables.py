"""The table of input classes against output cells, for every half-sample, from one pass over the runs."""

import numpy as np

from engine.arrays import Array
from engine.measures.direct.intervals import deal
from engine.measures.direct.panel import Panel
from engine.measures.separation import ClassTable

_FOLDS = 64  # 126 half-samples
_MOST_BINS = 128


def bins(values: Array, wanted: int, category: bool = False) -> Array:
    """About `wanted` bins of equal count, numbered in order. Each level or point mass has a bin to itself."""
    ordered = np.sort(values, axis=None)
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
    levels, counts = ordered[starts], np.diff(starts, append=len(ordered))
    if len(levels) <= (_MOST_BINS if category else wanted):
        return np.searchsorted(levels, values)
    if category:  # the rarest levels share the last bin
        return np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _MOST_BINS)[np.searchsorted(levels, values)]
    masses = np.flatnonzero(counts > max(1, len(ordered) / wanted))
    cuts = ordered[np.arange(wanted) * len(ordered) // wanted]
    edges = np.unique(np.r_[cuts, levels[masses], levels[np.minimum(masses + 1, len(levels) - 1)]])
    return np.searchsorted(edges, values, side="right") - 1


class Tables:
    """What the tables of all inputs share. Every stack of tables is ordered as `deal` orders the resamples."""

    def __init__(self, panel: Panel, wanted: float) -> None:
        y = panel.y
        self._wanted = int(np.clip(wanted, 4, _MOST_BINS))
        self._fold, held = deal(panel.units, _FOLDS)
        self._held = held.astype(float)
        self._cell = bins(y, self._wanted, panel.classes_out)
        self._offset = np.median(y)
        self._y = y = y - self._offset
        size, total, squares = (
            self._held @ np.bincount(self._fold, terms) for terms in (None, y.mean(axis=0), (y**2).mean(axis=0))
        )
        variance = squares / size - (total / size) ** 2
        self._variance = np.where(variance > 0, variance, np.inf)  # a constant half shows no effect
        centres = np.bincount(self._cell.ravel(), y.ravel()) / np.bincount(self._cell.ravel())
        self._spans = np.diff(centres, append=centres[-1])

    @classmethod
    def fine(cls, panel: Panel) -> Tables:
        """The measures' resolution: it can be fine, as their corrections remove the noise of small counts."""
        return cls(panel, 1.5 * np.sqrt(panel.units))

    def classes(self, x: Array, category: bool) -> Array:
        return bins(x, self._wanted, category)

    def of(self, member: Array) -> ClassTable:
        """The tables for each run's class, of shape (layers or 1, units)."""
        folds, classes, cells = self._held.shape[1], member.max() + 1, len(self._spans)
        slot = np.broadcast_to(self._fold * classes + member, self._cell.shape)
        by_fold = np.bincount((slot * cells + self._cell).ravel(), minlength=folds * classes * cells)
        counts = self._held.astype(np.float32) @ by_fold.reshape(folds, -1).astype(np.float32)
        sizes, sums = (
            self._held @ np.bincount(slot.ravel(), terms, folds * classes).reshape(folds, -1)
            for terms in (None, self._y.ravel())
        )
        divisors = np.maximum(sizes, 1)
        shares = counts.reshape(-1, classes, cells)
        shares /= divisors[..., None].astype(np.float32)
        weights = sizes / sizes.sum(axis=1, keepdims=True)
        return ClassTable(weights, shares, self._spans, self._offset + sums / divisors, self._variance)
