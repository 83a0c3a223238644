"""Which runs and columns of a table to analyse."""

from dataclasses import replace

import numpy as np

from engine.record import Record
from engine.runs.interpretation import interpret
from engine.runs.sample import Sample
from engine.runs.table import Exclusion, Table

FAILURE = "failed"  # the name under which failure itself is a yes/no output


class Derived(Record):
    """An output computed from other columns, such as `a - b` or `` `peak drift` > 0.02 ``."""

    name: str
    expression: str


class Selection(Record):
    """Left empty, `outputs` and `inputs` are the columns proposed for those roles."""

    outputs: tuple[str, ...] = ()  # columns, series, derived outputs, or FAILURE
    inputs: tuple[str, ...] = ()
    derived: tuple[Derived, ...] = ()
    filters: tuple[str, ...] = ()  # conditions that a run must all meet


def select(table: Table, selection: Selection) -> list[Sample]:
    """One sample per output."""
    roles = table.options.roles | dict.fromkeys(selection.outputs, "output")
    table = interpret(table, table.options.model_copy(update={"roles": roles}))
    inputs = [table[name] for name in selection.inputs] or table.with_role("input")
    samples = []
    for output in [table[name] for name in selection.outputs] or table.with_role("output"):
        keep = np.all([np.isfinite(column.values) for column in (*inputs, output)], axis=0)
        *kept, y = (replace(column, values=column.values[keep]) for column in (*inputs, output))
        points = np.unique(np.column_stack([column.values for column in kept]), axis=0, return_inverse=True)[1]
        left_out = () if keep.all() else (Exclusion(reason="missing", runs=(np.flatnonzero(~keep) + 1).tolist()),)
        samples.append(Sample(tuple(kept), y, points, left_out))
    return samples
