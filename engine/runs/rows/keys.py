"""Finding the columns by which the rows of two files belong together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.runs.identifiers import has_id_name, is_index, is_whole, plain_name
from engine.runs.kinds import in_one_coding
from engine.runs.rows.groups import alike
from engine.runs.table import Column
from engine.wording import quoted


@dataclass(frozen=True, eq=False)
class Pair:
    """A column of each file, which may be the same thing."""

    left: Column
    right: Column

    @cached_property
    def values(self) -> tuple[Array, Array]:
        left, right = in_one_coding(self.left, self.right)
        return left.values, right.values

    @cached_property
    def overlap(self) -> float:
        """The share of the shorter list of distinct values that the other has too; 0 if that list has only one."""
        left, right = (np.unique(values[np.isfinite(values)]) for values in self.values)
        fewest = min(len(left), len(right))
        return len(np.intersect1d(left, right, assume_unique=True)) / fewest if fewest > 1 else 0.0

    @property
    def is_id(self) -> bool:
        return has_id_name(self.left.name) or is_index(self.left)

    @cached_property
    def shift(self) -> float | None:
        """What the right column adds to the left, if that is the same in every row."""
        left, right = self.values
        if len(left) != len(right) or np.array_equal(left, right, equal_nan=True):
            return 0.0 if len(left) == len(right) else None
        shifts = np.nan_to_num(right) - np.nan_to_num(left)
        return float(shifts[0]) if is_whole(left) and not np.ptp(shifts) else None

    @property
    def is_reordered(self) -> bool:
        """Whether both hold the same values, but for rounding, in different orders."""
        left, right = self.values
        close = {"rtol": 1e-4, "atol": 0, "equal_nan": True}
        return np.allclose(np.sort(left), np.sort(right), **close) and not np.allclose(left, right, **close)  # type: ignore[arg-type]


def find_key(left: Sequence[Column], right: Sequence[Column], files: str) -> list[Pair]:
    """Choose the columns to join on; none if the rows are already in step, or can only be taken to be."""
    by_name = {plain_name(c.name) or c.name: c for c in left if c.name or is_index(c)}
    named = ((by_name.get(plain_name(c.name) or c.name), c) for c in right if c.name or is_index(c))
    pairs = [Pair(own, other) for own, other in named if own and not _is_renumbered(own, other)]
    equally_long = len(left[0].values) == len(right[0].values)
    for pair in (each for each in pairs if each.is_id and each.left.name):
        if pair.shift or (pair.shift is None and not np.intersect1d(*pair.values).size):
            raise InputError(
                f"{files} number their runs differently in column {quoted(pair.left.name)}. "
                "Give each run the same number in both, or delete that column from one to join them row for row."
            )
    shared = [pair for pair in pairs if pair.overlap >= 0.5 and not pair.shift] or list(_first_columns(left, right))
    if all(pair.shift == 0 for pair in shared) and not any(equally_long and pair.is_reordered for pair in pairs):
        return []
    for key in filter(None, [[pair for pair in shared if pair.is_id], *([pair] for pair in shared), shared]):
        unique = [len(np.unique(labels)) == len(labels) for labels in labels_of(key)]
        if all(unique) or (any(unique) and (key[0].is_id or not equally_long)):
            return key
    if equally_long and (odd := next((p for p in pairs if p.is_reordered or (p.is_id and p.shift is None)), None)):
        raise InputError(
            f"{files} differ in column {quoted(odd.left.name)}, so their rows are not the same runs. "
            "Give both a column with a name or number of its own for each run."
        )
    return []


def _is_renumbered(left: Column, right: Column) -> bool:
    """Whether a nameless index may only count the rows that were left, and so not tell which they are."""
    shorter = min(left, right, key=lambda column: len(column.values))
    return is_index(left) and len(left.values) != len(right.values) and bool(np.all(np.diff(shorter.values) == 1))


def _first_columns(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Pair]:
    """Pair the files' first columns, whatever their names, if they hold the same names or numbers of runs."""
    pair = Pair(left[0], right[0])
    numbers = pair.is_id or (is_whole(left[0].values) and bool(np.all(np.diff(left[0].values) > 0)))
    if (left[0].levels or numbers) and left[0].name and right[0].name and pair.overlap > 0.9 and not pair.shift:
        yield from [pair] * all(len(np.unique(values)) == len(values) for values in pair.values)


def labels_of(key: Sequence[Pair]) -> list[Array]:
    """Number the rows of each file, alike where their keys are."""
    return np.split(alike([np.concatenate(pair.values) for pair in key]), [len(key[0].left.values)])


def matched_rows(key: Sequence[Pair]) -> tuple[Array, Array]:
    """Give each file's row for every run of either, or -1 where it lacks that run."""
    left, right = labels_of(key)
    is_left_longer = len(np.unique(right)) == len(right)
    leading, other = (left, right) if is_left_longer else (right, left)
    places = np.full(max(left.max(), right.max()) + 1, -1)
    places[other] = np.arange(len(other))
    extra = np.flatnonzero(~np.isin(other, leading))
    rows = np.append(np.arange(len(leading)), np.full(len(extra), -1)), np.append(places[leading], extra)
    return rows if is_left_longer else (rows[1], rows[0])
