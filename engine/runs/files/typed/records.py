"""Files with a record per run: JSON and Parquet."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.jobs import Job, Progress
from engine.runs.limits import BYTES, COLUMNS, LINE, ROWS, SERIES_CELLS

type Fields = dict[str, Array | None]  # None stands for something that cannot be read as values

_BATCH_CELLS = 500_000
_NESTED = (dict, list, np.ndarray)


def fields_of(records: Iterable[dict[str, Any]], file: str) -> Job[Fields]:
    """Gather a column for every value in the records, however deeply it lies."""
    columns: dict[str, list[Any]] = {}
    count = 0
    for count, record in enumerate(records, 1):
        for name, value in _flattened(record, ""):
            column = columns.setdefault(name, [])
            column += [None] * (count - 1 - len(column))
            column.append(value)
        if count % 1000 == 1:
            COLUMNS.check(len(columns), file)
            ROWS.check(count, file)
            SERIES_CELLS.check(count * len(columns), file)
            yield Progress(f"Reading {file}")
    return {name: np.array(own + [None] * (count - len(own)), object) for name, own in columns.items()}


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if not isinstance(value, _NESTED):
            yield prefix + key, value
        elif isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield from _flattened({f"{key}{number}": each for number, each in enumerate(value, 1)}, prefix)


def read_json(stream: BinaryIO, file: str) -> Job[Fields]:
    """Read an object per line, or one list of objects."""
    with io.TextIOWrapper(stream, "utf-8-sig") as text:
        is_list = text.read(1000).lstrip().startswith("[")
        text.seek(0)
        lines = iter(lambda: text.readline(LINE.most), "")
        return (yield from fields_of(json.load(text) if is_list else _objects(lines, file), file))


def _objects(lines: Iterator[str], file: str) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            yield from [{**json.loads(line)}] if line.strip() else ()
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{file}, line {number} is not a whole JSON object. Write one run per line, and delete any cut short."
            ) from error


def read_parquet(stream: BinaryIO, file: str) -> Job[Fields]:
    from arro3 import io as arrow
    from arro3.core import DataType

    names = arrow.read_parquet(stream).schema.names
    COLUMNS.check(len(names), file)
    blocks: list[list[Array]] = [[] for _ in names]
    rows = size = 0
    for batch in arrow.read_parquet(stream, batch_size=1 + _BATCH_CELLS // (len(names) or 1)):
        ROWS.check(rows := rows + batch.num_rows, file)
        BYTES.check(size := size + max(batch.nbytes, 8 * batch.num_rows * len(names)), file)
        for own, values in zip(blocks, batch.columns, strict=True):
            if DataType.is_numeric(values.type) and not values.null_count:
                own.append(values.cast(DataType.float64()).to_numpy())
            else:
                inner = values.type.value_type
                plain = values.cast(inner) if inner and DataType.is_dictionary(values.type) else values
                own.append(np.fromiter(plain.to_pylist(), object))
        yield Progress(f"Reading {file}")
    fields: Fields = {}
    for name, own in zip(names, blocks, strict=True):
        column = np.concatenate(own or [np.empty(0)])
        is_nested = column.dtype == object and isinstance(next((v for v in column if v is not None), None), _NESTED)
        records = ({} if value is None else {name: value} for value in column)
        fields |= (yield from fields_of(records, file)) if is_nested else {name: column}
    return fields
