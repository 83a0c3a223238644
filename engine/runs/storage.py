"""A table as a record and plain arrays, for the project file."""

import hashlib

import numpy as np

from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic
from engine.errors import InputError
from engine.estimates import Exclusion
from engine.record import Record
from engine.runs.options import ImportOptions, Kind, Role
from engine.runs.table import Column, Raw, Source, Table


class StoredColumn(Record):
    """A column whose `values` is the key of an array."""

    name: str
    values: str
    role: Role
    kind: Kind
    levels: tuple[str, ...]
    unit: str
    reason: str
    unclear: bool
    source: int = 0
    description: str = ""
    heading: str = ""


class StoredTable(Record):
    columns: tuple[StoredColumn, ...]
    sources: tuple[Source, ...]
    diagnostics: tuple[Diagnostic, ...]
    failures: tuple[Exclusion, ...]
    step_column: str | None
    options: ImportOptions
    raw_columns: tuple[StoredColumn, ...] = ()
    raw_diagnostics: tuple[Diagnostic, ...] = ()


def store(table: Table) -> tuple[StoredTable, Arrays]:
    """Turn a table into a record and arrays. Values that interpretation left as they were read are stored once."""
    arrays: Arrays = {}
    keys: dict[int, str] = {}

    def stored(column: Column) -> StoredColumn:
        key = keys.setdefault(id(column.values), f"column{len(keys)}")
        arrays[key] = column.values
        return StoredColumn(**vars(column) | {"values": key})

    raw = table.raw or Raw(())
    record = StoredTable(
        columns=tuple(map(stored, table.columns)),
        sources=table.sources,
        diagnostics=table.diagnostics,
        failures=table.failures,
        step_column=table.step_column,
        options=table.options,
        raw_columns=tuple(map(stored, raw.columns)),
        raw_diagnostics=raw.diagnostics,
    )
    return record, arrays


def digest(table: Table) -> str:
    """A hash that is equal for tables that would be stored alike."""
    record, arrays = store(table)
    found = hashlib.sha256(record.model_dump_json().encode())
    for values in arrays.values():
        found.update(np.ascontiguousarray(values).data)
    return found.hexdigest()


def restore(record: StoredTable, arrays: Arrays) -> Table:
    """The table exactly as it was stored, once it is known to be whole."""

    def restored(stored: tuple[StoredColumn, ...]) -> tuple[Column, ...]:
        for column in stored:
            values = arrays.get(column.values)
            if values is None or not _fits(column, values) or len(values) != len(arrays[stored[0].values]):
                raise InputError(f"The stored runs are damaged in column {column.name!r}. Open the source files again.")
        return tuple(Column(values=arrays[column.values], **column.model_dump(exclude={"values"})) for column in stored)

    if not record.columns:
        raise InputError("The stored runs have no columns. Open the source files again.")
    raw = Raw(restored(record.raw_columns), record.sources, record.raw_diagnostics) if record.raw_columns else None
    columns = restored(record.columns)
    if any(not 1 <= run <= len(columns[0].values) for failure in record.failures for run in failure.runs):
        raise InputError("The stored list of failed runs is damaged. Open the source files again.")
    return Table(columns, record.sources, record.diagnostics, record.failures, record.step_column, record.options, raw)


def _fits(column: StoredColumn, values: Array) -> bool:
    if values.ndim != 1 or values.dtype != np.float64:
        return False
    return not column.levels or bool(np.isin(values[~np.isnan(values)], np.arange(len(column.levels))).all())
