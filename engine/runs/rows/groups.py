"""Rows that belong together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic
from engine.runs.table import Column, Raw


def alike(columns: Sequence[Array]) -> Array:
    """Number the distinct combinations of values, in order of first appearance."""
    labels = np.zeros(len(columns[0]), int)
    for values in columns:
        levels, codes = np.unique(values, return_inverse=True)
        if len(levels) == len(labels):
            return np.arange(len(labels))
        _, first, labels = np.unique(labels * len(levels) + codes, return_index=True, return_inverse=True)
        if len(first) == len(labels):
            break
    return np.argsort(np.argsort(first))[labels]


def occurrences(labels: Array) -> Array:
    """For each row, how many earlier ones have its label."""
    order = np.argsort(labels, kind="stable")
    return (np.arange(len(order)) - np.searchsorted(labels[order], labels[order]))[np.argsort(order)]


def taken(column: Column, rows: Array) -> Column:
    """A column at some rows, with no value at a row of -1."""
    return replace(column, values=np.append(column.values, np.nan)[rows])


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows on their way to being runs. Each appended file is a batch, and numbers its runs afresh."""

    columns: tuple[Column, ...]
    batches: Array
    diagnostics: tuple[Diagnostic, ...] = ()

    @classmethod
    def of(cls, raw: Raw) -> Rows:
        starts = [source.rows_before for source in raw.sources]
        return cls(raw.columns, np.searchsorted(starts, np.arange(len(raw.columns[0].values)), side="right"))

    def alike(self, columns: Sequence[Column]) -> Array:
        return alike([*(column.values for column in columns), self.batches])
