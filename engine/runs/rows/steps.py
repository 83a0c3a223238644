"""Tables with a row per run and time step, and series written as a column per step."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.runs.identifiers import has_id_name, is_index, is_seed_name, plain_name
from engine.runs.kinds import is_constant
from engine.runs.limits import OUTPUTS, SERIES_CELLS
from engine.runs.options import ImportOptions
from engine.runs.rows.groups import Rows
from engine.runs.table import Column, Table
from engine.wording import number_text, quoted

_SERIES = re.compile(r"(.+?) ?\[t ?= ?([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)\]")
_STEP_NAME = re.compile(
    r"(time ?)?step|ticks?|(t|time)( (s|ms|min|h|d|days|yr|years))?|day|week|month|year|generation|date"
)


def is_step_name(name: str) -> bool:
    return bool(_STEP_NAME.fullmatch(plain_name(name)))


def series_of(name: str) -> tuple[str, float] | None:
    """The series and the time that a name such as "dose[t=20000]" stands for."""
    match = _SERIES.fullmatch(name) if name.endswith("]") else None
    return (match[1], float(match[2])) if match else None


@dataclass(frozen=True, eq=False)
class TimeSteps:
    """Rows grouped into runs: `order` sorts them by run and then by step, and each run begins at one of `starts`."""

    column: Column
    order: Array
    starts: Array

    def varies(self, column: Column) -> bool:
        """Whether the column changes in the course of a run."""
        values = column.values[self.order]
        return bool(np.any(np.fmin.reduceat(values, self.starts) < np.fmax.reduceat(values, self.starts)))

    def last(self, column: Column) -> Column:
        """Reduce a column to each run's last value.

        Whatever changes in the course of a run is an output, unless the file says otherwise.
        """
        ends = np.append(self.starts[1:], len(self.order)) - 1
        if column is self.column:
            column = replace(column, role="ignored", reason="it is the last time step of each run")
        elif not self.varies(column):  # it may be written on a run's first row only
            return replace(column, values=np.fmax.reduceat(column.values[self.order], self.starts))
        elif not column.reason:
            column = replace(column, role="output", reason="it changes in the course of a run")
        return replace(column, values=column.values[self.order[ends]])

    def summary(self, values: Array, how: Literal["mean", "maximum"]) -> Array:
        """Take each run's mean or maximum, over the steps that have a value."""
        values = values[self.order]
        if how == "maximum":
            return np.fmax.reduceat(values, self.starts)
        counts = np.add.reduceat(~np.isnan(values), self.starts, dtype=float)
        return np.add.reduceat(np.where(np.isnan(values), 0, values), self.starts) / np.where(counts, counts, np.nan)

    def series(self, columns: Sequence[Column]) -> dict[str, dict[str, Array]]:
        """For each column, its values at each step by the name of that step. A run that has ended has none."""
        times, position = np.unique(self.column.values[self.order], return_inverse=True)
        OUTPUTS.check(len(times) * len(columns), "With a column per time step, the table")
        SERIES_CELLS.check(len(times) * len(columns) * len(self.starts), "With a column per time step, the table")
        run = np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.order)))
        result = {}
        for column in columns:
            grid = np.full((len(times), len(self.starts)), np.nan)
            grid[position, run] = column.values[self.order]
            result[column.name] = {
                f"{column.name}[t={number_text(t)}]": row for t, row in zip(times, grid, strict=True)
            }
        return result


def find_steps(rows: Rows, options: ImportOptions) -> TimeSteps | None:
    """The time steps, if some runs have several rows."""
    if options.run_column or options.step_column:
        if not (options.run_column and options.step_column):
            raise InputError(
                "Rows per time step need both a run column and a step column.", "run_column", "step_column"
            )
        table = Table(rows.columns)
        run, step = table[options.run_column], table[options.step_column]
        if step.levels or not np.isfinite(run.values + step.values).all():
            raise InputError(f"Every row needs a value in {quoted(run.name)} and a number in {quoted(step.name)}.")
        return _sorted(rows, run, step)

    runs = [column for column in rows.columns if has_id_name(column.name) and not is_index(column)]
    times = [column for column in rows.columns if is_step_name(column.name) and not column.levels]
    for step in sorted(times, key=lambda column: column.role != "ignored")[:2]:
        for run in sorted(runs, key=lambda column: is_seed_name(column.name))[:3]:
            if options.roles.get(step.name) == "input" or not np.isfinite(run.values + step.values).all():
                continue
            steps = _sorted(rows, run, step)
            declared = step.role == "ignored" and run.role == "id" and run is runs[0]
            if len(steps.starts) < len(steps.order) and (declared or _is_history(steps, rows.columns)):
                return steps
    return None


def _sorted(rows: Rows, run: Column, step: Column) -> TimeSteps:
    """Sort the rows by run and then by step."""
    order = np.lexsort((step.values, run.values, batch := rows.batches))
    changes = (np.diff(run.values[order]) != 0) | (np.diff(batch[order]) != 0)
    return TimeSteps(step, order, np.append(0, np.flatnonzero(changes) + 1))


def _is_history(steps: TimeSteps, columns: Sequence[Column]) -> bool:
    """Whether the steps are a history.

    Unlike in a sweep of an input called "time", runs then start together and each has settings of its own.
    """
    times = steps.column.values[steps.order]
    repeated = np.diff(times) == 0
    repeated[steps.starts[1:] - 1] = False
    if repeated.any() or np.ptp(times[steps.starts]) > 0:
        return False
    settings = (column for column in columns if not has_id_name(column.name) and not steps.varies(column))
    return any(not is_constant(column.values) for column in settings)
