"""Making a table of runs from named arrays."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from engine.arrays import Array, Arrays
from engine.diagnostics import warning
from engine.errors import InputError
from engine.jobs import Job
from engine.runs.files.columns import collect
from engine.runs.files.grid import Grid
from engine.runs.files.labels import Coded
from engine.runs.files.layout import Layout
from engine.runs.files.spelling import Cell
from engine.runs.files.typed.records import Fields
from engine.runs.limits import COLUMNS, FEWEST_RUNS, ROWS
from engine.runs.options import ImportOptions
from engine.runs.table import Raw, Source
from engine.wording import listed, quoted


def assemble(fields: Fields, source: Source, options: ImportOptions) -> Job[Raw]:
    """Take every vector with a value per run, and every matrix with a row or a column per run."""
    file, fields = source.name, dict(_without_structure(fields))
    arrays = {name: values for name, values in fields.items() if values is not None and 0 < values.ndim < 3}
    if not (arrays := {name: values for name, values in arrays.items() if values.size}):
        raise InputError(f"{file} holds no vector or matrix of runs. Save one with a row per run.")
    ROWS.check(runs := _count_runs(arrays), file)
    kept = {name: each if len(each) == runs else each.T for name, each in arrays.items() if runs in each.shape}
    COLUMNS.check(sum(each.size // runs for each in kept.values()), file)
    texts = {name: each for name, each in arrays.items() if name not in kept and each.ndim == 1 and _is_text(each)}

    names, columns = [], []
    shared = groups.pop() if len(groups := {re.sub(r"[^./]*$", "", name) for name in kept}) == 1 else ""
    for name, values in kept.items():
        own = name.removeprefix(shared)
        names += [own] if values.ndim == 1 else _column_names(name, own, values.shape[1], texts, fields)
        columns += [_cells(column) for column in values.reshape(runs, -1).T]
    layout = Layout(names, int(any(names)), 0)
    if left := [quoted(name) for name, each in fields.items() if name not in kept and (each is None or each.size > 1)]:
        text = f"{file}: left out {listed(left)}, for not being plain values, one for each of the {runs:,} runs."
        layout.notes.append(warning("arrays_left_out", text))
    grid = Grid(layout, [], file, "", options.changed({"decimal": options.decimal or "."}))
    grid.add_columns(1, columns)
    return (yield from collect(grid, source.model_copy(update={"first_lines": ("\t".join(names)[:300],)}), options))


def _without_structure(fields: Fields) -> Iterator[tuple[str, Array | None]]:
    for name, values in fields.items():
        if values is not None and values.dtype.names:
            yield from _without_structure({f"{name}.{each}".lstrip("."): values[each] for each in values.dtype.names})
        else:
            yield name, values if values is None or values.ndim == 1 else values.squeeze()


def _count_runs(arrays: Arrays) -> int:
    """Choose the commonest length of vectors, or the side of the largest matrix that other arrays share."""
    sizes = Counter(size for values in arrays.values() for size in set(values.shape))
    if not (matrices := [values for values in arrays.values() if values.ndim == 2]):
        return max(sizes, key=lambda size: (size >= FEWEST_RUNS, sizes[size], size))
    sides = max(matrices, key=np.size).shape
    if max(sides) < FEWEST_RUNS <= max(sizes):
        return _count_runs({name: values for name, values in arrays.items() if max(values.shape) >= FEWEST_RUNS})
    return max(sides, key=lambda size: (size >= FEWEST_RUNS, sizes[size] > 1))


def _is_text(values: Array) -> bool:
    return isinstance(values[0], str | bytes)


def _column_names(name: str, shown: str, width: int, texts: Arrays, fields: Fields) -> list[str]:
    """Name a matrix's columns by a vector of as many texts, which is then used up; or else number them."""
    if not (fitting := [key for key, values in texts.items() if len(values) == width]):
        return [shown and f"{shown}{j + 1}" for j in range(width)]
    best = max(fitting, key=lambda key: SequenceMatcher(None, key.lower(), name.lower()).ratio())
    del fields[best]
    return [str(_cell(each)).strip() for each in texts.pop(best).tolist()]


def _cells(values: Array) -> Array | Coded:
    """Give numbers as they are, and the rest as the text that a CSV file would hold."""
    if values.dtype.kind in "biuf":
        return values.astype(float)
    listing = (values.astype(f"{values.dtype.kind}8[us]") if values.dtype.kind in "mM" else values).tolist()
    if all(type(each) in (float, int, bool, Decimal, type(None)) for each in listing):
        return np.array(listing, float)
    return Coded.of([_cell(each) for each in listing])


def _cell(value: Any) -> Cell:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else value if isinstance(value, float) else str(value)
