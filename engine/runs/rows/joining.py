"""Joining files side by side: by a key if they share one, and otherwise row for row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.diagnostics import warning
from engine.errors import InputError
from engine.runs.associations import follows_trend
from engine.runs.identifiers import is_whole
from engine.runs.kinds import in_one_coding
from engine.runs.limits import COLUMNS, ROWS
from engine.runs.rows.groups import taken
from engine.runs.rows.keys import Pair, find_key, matched_rows
from engine.runs.table import Column, Raw
from engine.wording import counted, listed, quoted


def join(parts: Sequence[Raw]) -> Raw:
    """Join one part per file. Every column comes out with a name of its own."""
    COLUMNS.check(sum(len(part.columns) for part in parts), listed([part.sources[0].name for part in parts]))
    in_step = [parts[0]]
    for part in parts[1:]:
        in_step = _in_step(in_step, part)
    notes = [each for part in in_step for each in part.diagnostics]
    columns: dict[str, Column] = {}
    reserved = {column.name for part in parts for column in part.columns}
    repeats: Counter[str] = Counter()
    for index, part in enumerate(in_step):
        source = part.sources[0]
        for column, stand_in in zip(part.columns, _stand_in_names(in_step, index), strict=True):
            name = wanted = column.name or stand_in
            if (twin := columns.get(name)) and twin.source != index and (both := _as_one(twin, column)):
                columns[name] = both
                continue
            while name in columns or (name != column.name and name in reserved):
                repeats[wanted] += 1
                name = f"{wanted} ({repeats[wanted] + 1})"
            if column.name and name != wanted:
                text = f"{source.name}: the name {quoted(wanted)} is repeated, so one column is {quoted(name)}."
                notes.append(warning("repeated_name", text))
            columns[name] = replace(column, name=name, source=index)
        if not source.header_line:
            new = [name for name, column in columns.items() if column.source == index]
            text = f"{source.name} has no header, so these names were given: {listed(new)}."
            notes.append(warning("no_header", text))
    return Raw(tuple(columns.values()), tuple(part.sources[0] for part in in_step), tuple(notes))


def _in_step(earlier: list[Raw], part: Raw) -> list[Raw]:
    """Give all the parts a row for every run."""
    first, source, left = earlier[0].sources[0], part.sources[0], [c for each in earlier for c in each.columns]
    named = {column.name for column in part.columns if column.name}
    if len(named) > 1 and named == {column.name for column in earlier[0].columns if column.name}:
        raise InputError(f"{source.name} has the same columns as {first.name}. To add its runs, append it.", "append")
    if not (key := find_key(left, part.columns, f"{first.name} and {source.name}")):
        if source.rows != len(left[0].values):
            raise InputError(
                f"{first.name} has {counted(len(left[0].values), 'row')} but {source.name} has {source.rows:,}, and no "
                "column of both tells which belong together. Give both such a column; or, to add runs, append them.",
                "append",
            )
        return [*earlier, part]

    own, theirs = matched_rows(key)
    ROWS.check(len(own), f"With {source.name}, the table")
    names, notes = listed([pair.left.name or "the index" for pair in key]), part.diagnostics
    for rows, file, other in (theirs, source, first), (own, first, source):
        if lacking := int(np.sum(rows < 0)):
            text = f"{file.name} lacks {counted(lacking, 'run')} that {other.name} has, going by {names}."
            notes += (warning("unmatched_runs", text),)
    renewed = _as_ids(key[0], part.columns[-1]) if len(key) == 1 else {}
    renewed |= {p.right: replace(renewed.get(p.right, p.right), name=p.left.name) for p in key}
    part = Raw(part.columns, (source.model_copy(update={"key": names}),), notes)
    return [
        replace(each, columns=tuple(taken(renewed.get(c, c), theirs if each is part else own) for c in each.columns))
        for each in (*earlier, part)
    ]


def _as_ids(key: Pair, output: Column) -> dict[Column, Column]:
    """Mark a key that only numbers the runs, and is no input that both files happen to hold."""
    values = key.right.values
    if not is_whole(values) or np.ptp(values) > 3 * len(np.unique(key.left.values)):
        return {}
    if key.is_id or not (np.isnan(values).any() or follows_trend(output.values, values)):
        return {each: replace(each, role="id", reason="the files are joined on it") for each in (key.left, key.right)}
    return {}


def _stand_in_names(parts: Sequence[Raw], index: int) -> list[str]:
    """Make names for nameless columns.

    Of two files without headers the first holds the inputs, unless it alone has one column.
    """
    count = len(parts[index].columns)
    if len(parts) != 2 or parts[index].sources[0].header_line:
        return [f"column{j + 1}" for j in range(count)]
    is_inputs = index == int(len(parts[0].columns) == 1 < len(parts[1].columns))
    return ["y"] if count == 1 and not is_inputs else [f"{'x' if is_inputs else 'y'}{j + 1}" for j in range(count)]


def _as_one(column: Column, other: Column) -> Column | None:
    """Merge a column that two files share, if they agree wherever both have a value."""
    column, other = in_one_coding(column, other)
    lacks = np.isnan(column.values)
    agree = np.isclose(column.values, other.values, rtol=0 if is_whole(column.values) else 1e-5, atol=0)
    if not np.all(agree | lacks | np.isnan(other.values)):
        return None
    return replace(column, values=np.where(lacks, other.values, column.values))
