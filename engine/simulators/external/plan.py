"""A design, as the runs that it asks for."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.runs.kinds import few_levels
from engine.runs.proposed import MARK
from engine.runs.table import Column, Table
from engine.simulators.batches import check_request
from engine.simulators.external.run import Run, Spelled, Value

IDS = ("run", "seed", MARK)
_LABEL = re.compile(r"0\d+|\d+\.\d+0|.*%|\.?(true|false)\.?|[tf]", re.I)  # that would not survive as a number
_DECIMAL = re.compile(r"-?\d+\.(\d+)")


def read_design(path: str | Path) -> Table:
    """Read a table in which every column but `run`, `seed` and the mark of proposed runs is an input.

    Labels such as 3.10, 01, true and 5% stay as they are written.
    """
    from engine.runs.options import ImportOptions
    from engine.runs.reading import read_runs

    table = read_runs([path], options := ImportOptions(failure_values=(), as_is=True))
    if few := [
        c.name for c in table.columns if not c.levels and c.name not in IDS and few_levels(c.values) is not None
    ]:
        written = read_runs([path], options.changed({"kinds": dict.fromkeys(few, "category")}))
        pairs = zip(table.columns, written.columns, strict=True)
        table = Table(tuple(text if any(map(_LABEL.fullmatch, text.levels)) else own for own, text in pairs))
    return Table(tuple(replace(column, role="id" if column.name in IDS else "input") for column in table.columns))


class RunPlan:
    """A design's inputs, with run numbers and seeds supplied where it has none."""

    def __init__(self, design: Table, seed: int) -> None:
        check_request(design.runs, seed)
        self.inputs = [c for c in design.columns if c.name not in IDS and c.role in ("input", "constant")]
        if not self.inputs:
            raise InputError("The design has no inputs. Give it a column for each.")
        given = {column.name: replace(column, role="id") for column in design.columns if column.name in IDS}
        for column in (*given.values(), *self.inputs):
            _check(column)
        # Another design gets other seeds, so that a further batch does not repeat the noise of the first.
        random = np.random.default_rng([seed, int(_fingerprint(self.inputs), 16)])
        labels = given.get("run") or Column("run", np.arange(1.0, design.runs + 1), "id")
        seeds = given.get("seed") or Column("seed", 1.0 + random.choice(2**31 - 1, design.runs, replace=False), "id")
        self.columns = (labels, seeds, *self.inputs)
        self.marks = (given[MARK],) if MARK in given else ()
        self.rows = range(1, design.runs + 1)
        self.fingerprint = _fingerprint(list(self.columns))
        self._values = list(map(value_of, self.columns))

    def run(self, row: int) -> Run:
        label, seed, *values = (value(row) for value in self._values)
        return Run(
            row, label, int(seed), {column.name: value for column, value in zip(self.inputs, values, strict=True)}
        )


def _check(column: Column) -> None:
    if not (present := np.isfinite(column.values)).all():
        raise InputError(f"Row {np.argmin(present) + 1} of the design has no value for {column.name!r}. Fill it in.")
    if column.name == "seed" and (column.levels or not _is_whole(column) or column.values.min() < 0):
        raise InputError("The design's column 'seed' must hold whole numbers from 0 to 2^53. Correct or remove it.")


def _is_whole(column: Column) -> bool:
    return bool(((column.values % 1 == 0) & (np.abs(column.values) < 2**53)).all())


def value_of(column: Column) -> Callable[[int], Value]:
    """Make the function that gives a column's value in a row, counted from 1."""
    if not column.levels:
        kind = int if _is_whole(column) else float
        return lambda row: kind(column.values[row - 1])
    decimals = {len(match[1]) if (match := _DECIMAL.fullmatch(level)) else 0 for level in column.levels}
    are_numbers = column.reason != "" and len(decimals) == 1 and 0 not in decimals  # a file may pad them all with zeros
    levels: list[Value] = [Spelled(level) if are_numbers else level for level in column.levels]
    return lambda row: levels[int(column.values[row - 1])]


def _fingerprint(columns: list[Column]) -> str:
    """Hash the names and values, however a category happens to be coded."""
    digest = hashlib.sha256()
    for column in columns:
        digest.update(repr(column.name).encode())
        if column.levels:
            digest.update(repr([column.levels[code] for code in column.values.astype(int).tolist()]).encode())
        else:
            digest.update(column.values.astype("<f8").tobytes())
    return digest.hexdigest()
