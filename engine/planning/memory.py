"""Knowing a proposed batch when its runs come back without their mark."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.jobs import Job
from engine.record import Record
from engine.runs.interpretation import interpreting, raw_of
from engine.runs.proposed import MARK, is_proposed, mark
from engine.runs.reading import Paths, appending_runs
from engine.runs.table import Table

_INPUTS_KEPT = 3
_ROUNDING = 1e-5  # a value may come back with only six digits
_LEAST_SHARE = 0.5  # of a file's runs; chance alone matches far fewer


class Proposal(Record):
    """A batch's sorted values of a few continuous inputs."""

    values: dict[str, tuple[float, ...]]

    @classmethod
    def of(cls, batch: Table) -> Proposal:
        columns = [column for column in batch.with_role("input") if column.kind == "continuous"]
        columns.sort(key=lambda column: -len(np.unique(column.values)))
        return cls(values={column.name: np.unique(column.values).tolist() for column in columns[:_INPUTS_KEPT]})

    def matches(self, table: Table) -> Array:
        """Whether each row has the values of a run of the batch."""
        found = np.full(table.runs, bool(self.values) and all(name in table for name in self.values))
        for name, known in self.values.items() if found.any() else ():
            values = table[name].values
            margin = _ROUNDING * abs(values)
            found &= np.searchsorted(known, values + margin, "right") > np.searchsorted(known, values - margin)
        return found


def marking(table: Table, proposals: Sequence[Proposal]) -> Job[Table]:
    """The table, with the mark put back on any appended file that holds runs of these batches."""
    raw = raw_of(table)
    rows = Table(raw.columns)
    marked = is_proposed(rows)
    matching = np.any([marked, *(proposal.matches(rows) for proposal in proposals)], axis=0)
    found = marked.copy()
    for source in raw.sources:
        later = (each.rows_before for each in raw.sources if each.rows_before > source.rows_before)
        part = slice(source.rows_before, next(later, None))
        if source.appended and matching[part].mean() >= _LEAST_SHARE:
            found[part] = matching[part]
    if np.array_equal(found, marked):
        return table
    columns = (*(column for column in raw.columns if column.name != MARK), mark(found))
    return (yield from interpreting(replace(raw, columns=columns), table.options))


def appending_files(table: Table, paths: Paths, proposals: Sequence[Proposal]) -> Job[Table]:
    """`appending_runs`, which also knows the runs of these batches in a file that has lost their mark."""
    return (yield from marking((yield from appending_runs(table, paths)), proposals))
