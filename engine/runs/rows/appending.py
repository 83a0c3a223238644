"""Appending more runs below a table's."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from engine.diagnostics import warning
from engine.errors import InputError
from engine.runs.identifiers import has_id_name
from engine.runs.kinds import in_one_coding
from engine.runs.limits import ROWS
from engine.runs.proposed import MARK, mark
from engine.runs.table import Column, Raw
from engine.wording import listed, quoted


def append(raw: Raw, more: Raw, optional: Collection[str] = ()) -> Raw:
    """Append rows, matching columns by name, whatever their order and case. The `optional` ones may be lacking."""
    if any(column.name == MARK for column in (*raw.columns, *more.columns)):
        raw, more = _with_mark(raw), _with_mark(more)
    file, rows = listed([source.name for source in more.sources]), len(raw.columns[0].values)
    if {source.sha256 for source in more.sources} <= {source.sha256 for source in raw.sources}:
        raise InputError(f"The runs of {file} are already in the table. Append a file of new runs.")
    ROWS.check(rows + len(more.columns[0].values), f"With {file}, the table")
    by_name = {column.name.casefold(): column for column in more.columns}
    by_name |= {column.name: column for column in more.columns}
    blank = np.full(len(more.columns[0].values), np.nan)
    absent = [c for c in raw.columns if c.name in optional and c.name.casefold() not in by_name]
    by_name |= {column.name: replace(column, values=blank) for column in absent}
    matches = [by_name.get(column.name) or by_name.get(column.name.casefold()) for column in raw.columns]
    if lacking := [quoted(column.name) for column, match in zip(raw.columns, matches, strict=True) if not match]:
        raise InputError(f"{file} has no column {listed(lacking)}. Appended runs need every column of the table.")
    notes = raw.diagnostics + more.diagnostics
    if absent:
        text = f"{file} has no column {listed([quoted(c.name) for c in absent])}: it is empty for those runs."
        notes += (warning("absent_column", text),)
    if extra := [quoted(column.name) for column in more.columns if column not in matches]:
        notes += (warning("extra_column", f"{file}: left out {listed(extra)}, which the earlier runs do not have."),)
    columns = tuple(_stack(column, match, file) for column, match in zip(raw.columns, matches, strict=True) if match)
    sources = tuple(source.model_copy(update={"appended": True, "rows_before": rows}) for source in more.sources)
    return Raw(columns, raw.sources + sources, notes)


def _with_mark(raw: Raw) -> Raw:
    if any(column.name == MARK for column in raw.columns):
        return raw
    return replace(raw, columns=(*raw.columns, mark(np.zeros(len(raw.columns[0].values)))))


def _stack(upper: Column, lower: Column, file: str) -> Column:
    if upper.unit and lower.unit and upper.unit != lower.unit:
        raise InputError(f"{file} gives {quoted(upper.name)} in {lower.unit}, not {upper.unit}. Convert it first.")
    pair = in_one_coding(upper, lower)
    has_many = any(not old.levels and len(np.unique(old.values)) > 20 for old in (upper, lower))
    if pair[0].levels and has_many and not has_id_name(upper.name):
        raise InputError(f"Column {quoted(upper.name)} holds numbers in one file and text in another. Check {file}.")
    return replace(pair[0], values=np.concatenate([each.values for each in pair]))
