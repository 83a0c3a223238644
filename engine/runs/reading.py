"""Opening runs: from files, or from arrays in memory."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.jobs import Job, finish
from engine.runs.files.exporters import with_declared_roles
from engine.runs.files.labels import MOST_SPELLINGS
from engine.runs.files.opening import read_file
from engine.runs.files.spelling import is_number
from engine.runs.files.times import DATE_UNIT, DURATION_UNIT
from engine.runs.interpretation import interpret, interpreting, raw_of
from engine.runs.kinds import category
from engine.runs.labelling import by_heading, renamed
from engine.runs.limits import COLUMNS, ROWS
from engine.runs.options import ImportOptions
from engine.runs.proposed import MARK, is_proposed
from engine.runs.rows.appending import append
from engine.runs.rows.joining import join
from engine.runs.table import Column, Raw, Source, Table
from engine.runs.writing import csv_text, write_csv
from engine.wording import counted, quoted

__all__ = [
    "append_runs",
    "appending_runs",
    "appending_table",
    "csv_text",
    "read_runs",
    "reading_runs",
    "table_from",
    "write_csv",
]

Paths = str | Path | Sequence[str | Path]
AUTOMATIC = ImportOptions()


def read_runs(paths: Paths, options: ImportOptions = AUTOMATIC) -> Table:
    """Read a file of runs, or several to be joined side by side.

    Parameters
    ----------
    paths
        Text tables, workbooks, or Parquet, NumPy, MATLAB, HDF5 or JSON files.
    options
        Whatever is not to be worked out from the files.

    Returns
    -------
    Table
        Every run, with a role and a kind proposed for each column.

    Raises
    ------
    InputError
        If a file cannot be read as runs.
    """
    return finish(reading_runs(paths, options))


def reading_runs(paths: Paths, options: ImportOptions = AUTOMATIC) -> Job[Table]:
    """`read_runs` as a job."""
    raw = yield from _joined(_listed(paths), options)
    return (yield from interpreting(raw, options))


def append_runs(table: Table, paths: Paths, options: ImportOptions | None = None) -> Table:
    """Add the runs of more files to a table, with columns matched by name.

    Parameters
    ----------
    table
        The runs so far.
    paths
        The further files. A table joined from several files takes as many at a time.
    options
        How to read them; by default, the table's own options.

    Returns
    -------
    Table
        A new table, with the further runs last.
    """
    return finish(appending_runs(table, paths, options))


def appending_runs(table: Table, paths: Paths, options: ImportOptions | None = None) -> Job[Table]:
    """`append_runs` as a job. The options default to the table's own."""
    options, raw, files = options or table.options, raw_of(table), _listed(paths)
    at_a_time = sum(not source.appended for source in raw.sources) or 1
    if len(files) % at_a_time:
        at_a_time = 1
    for start in range(0, len(files), at_a_time):
        more = yield from _joined(files[start : start + at_a_time], _with_categories(options, raw.columns))
        raw = append(raw, _as_headed(more, options), _unused(table))
    return (yield from _extended(table, raw, options))


def appending_table(table: Table, more: Table, name: str = "More runs") -> Job[Table]:
    """Add runs that are already in memory, such as a simulator's, to a table.

    Parameters
    ----------
    table
        The runs so far.
    more
        The further runs. Columns are matched by name.
    name
        What to call them among the table's sources.

    Returns
    -------
    Job[Table]
        A job that ends in a new table, with the further runs last.
    """
    digest = hashlib.sha256(b"".join(column.values.tobytes() for column in more.columns)).hexdigest()
    addition = Raw(more.columns, (Source(name=name, sha256=digest, rows=more.runs),), more.diagnostics)
    return (
        yield from _extended(
            table, append(raw_of(table), _as_headed(addition, table.options), _unused(table)), table.options
        )
    )


def _unused(table: Table) -> set[str]:
    """The columns that further runs can do without. Rows per time step need theirs."""
    unused = (column for column in table.columns if column.role not in ("input", "output"))
    return set() if table.step_column else {column.heading or column.name for column in unused}


def _with_categories(options: ImportOptions, known: Sequence[Column]) -> ImportOptions:
    """Have labels read as they are written, even in a file whose own all look like numbers."""
    labels = [column for column in known if any(map(is_number, column.levels)) and len(column.levels) <= MOST_SPELLINGS]
    names = [name for column in labels for name in (column.name, column.heading) if name]
    return options.changed({"kinds": options.kinds | dict.fromkeys(names, "category")})


def _as_headed(more: Raw, options: ImportOptions) -> Raw:
    """Give columns their headings back, where they come under the names that the user gave them."""
    headings = {label.name: heading for heading, label in options.labels.items() if label.name}
    return replace(more, columns=tuple(replace(c, name=renamed(c.name, headings)) for c in more.columns))


def _extended(table: Table, raw: Raw, options: ImportOptions) -> Job[Table]:
    """Interpret a table's rows again, with more appended.

    Gaps do not change a column's role, and proposed runs change neither its role nor its kind.
    """
    longer = yield from interpreting(raw, options)
    steered = is_proposed(longer)[table.runs :].any()
    pairs = [(old, longer[old.name]) for old in table.columns if old.name in longer and old.name != MARK]
    pairs = [(old, new) for old, new in pairs if steered or np.isnan(new.values[table.runs :]).all()]
    roles = {old.name: old.role for old, new in pairs if new.role != old.role or new.unclear > old.unclear}
    kinds = {
        old.name: old.kind
        for old, new in pairs
        if new.kind != old.kind and "input" in (old.role, new.role) and not new.levels
    }
    if not (roles or kinds):
        return longer
    return (
        yield from interpreting(raw, options.changed({"roles": roles | options.roles, "kinds": kinds | options.kinds}))
    )


def table_from(data: Any, outputs: Sequence[str] = ()) -> Table:
    """Make a table from runs in memory.

    Parameters
    ----------
    data
        A DataFrame, or a mapping of names to arrays, with one number or text per run.
    outputs
        The names of the outputs. Other roles are proposed as for a file.

    Returns
    -------
    Table
        Every run, with a role and a kind for each column.
    """
    columns = _columns(data)
    names = [Table(columns)[name].name for name in ([outputs] if isinstance(outputs, str) else outputs)]
    return interpret(with_declared_roles(Raw(columns)), ImportOptions(roles=dict.fromkeys(names, "output")))


def read_points(points: Any, like: Sequence[Column] = ()) -> Table:
    """Read a table of inputs, from a file or from memory, with no guess at roles, time steps or failures.

    The categories among the columns that it is `like` are read as such.
    """
    if isinstance(points, Table):
        return points
    if isinstance(points, str | PathLike):
        return Table(finish(read_file(Path(points), _with_categories(AUTOMATIC, like))).columns)
    return Table(_columns(points))


def _listed(paths: Paths) -> list[Path]:
    if not (files := [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]):
        raise InputError("No file was given. Name at least one file of runs.")
    return files


def _joined(paths: list[Path], options: ImportOptions) -> Job[Raw]:
    parts = []
    for path in paths:
        parts.append((yield from read_file(path, by_heading(options))))
    return join(parts)


def _columns(data: Any) -> tuple[Column, ...]:
    COLUMNS.check(len(data.keys()), "The table")
    columns = tuple(_column(str(name), values) for name, values in data.items())
    if not columns or not len(columns[0].values):
        raise InputError("The table has no runs.")
    if len({column.name for column in columns}) < len(columns):
        raise InputError("Two columns have the same name. Give each a name of its own.")
    for column in columns:
        if len(column.values) != len(columns[0].values):
            raise InputError(
                f"{quoted(column.name)} has {counted(len(column.values), 'value')} but {quoted(columns[0].name)} has "
                f"{len(columns[0].values):,}. Every column needs one value per run."
            )
    return columns


def _column(name: str, data: Any) -> Column:
    values = np.asarray(data)
    if values.ndim != 1 or values.dtype.kind == "c":
        raise InputError(f"{quoted(name)} must hold one real number or text per run.")
    ROWS.check(len(values), quoted(name))
    if values.dtype.kind in "biuf" and str(getattr(data, "dtype", "")) != "category":
        return Column(name, np.ma.filled(np.ma.array(data if np.ma.isMA(data) else values, float, copy=True), np.nan))
    import pandas as pd

    if (series := pd.Series(data)).dtype.kind == "m":
        return Column(name, series.dt.total_seconds().to_numpy(float), unit=DURATION_UNIT)
    if series.dtype.kind == "M":
        days = (pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
        return Column(name, days.to_numpy(float), unit=DATE_UNIT)
    codes, labels = pd.factorize(series)
    column = category(name, np.where(codes < 0, np.nan, codes), [str(label).strip() for label in labels])
    if str(labels.dtype) != "category" and all(
        isinstance(label, int | float | np.number | np.bool_) for label in labels
    ):
        return replace(column, values=np.array([*labels, np.nan], float)[codes], kind="continuous", levels=())
    return column
