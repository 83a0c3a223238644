"""Whether a column is continuous, takes a few numbers, or holds categories."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.runs.table import Column, Kind
from engine.wording import number_text, quoted

MOST_LEVELS = 20


def few_levels(values: Array, most: int = MOST_LEVELS) -> Array | None:
    """The distinct finite values, or None if there are more than `most`. Quick for a long continuous column."""
    for part in (values[: 10 * most], values):
        levels = np.unique(part[np.isfinite(part)])
        if len(levels) > most:
            return None
    return levels


def is_constant(values: Array) -> bool:
    return few_levels(values, 1) is not None


def kind_of(values: Array) -> Kind:
    """Choose the kind of some numbers: discrete if they are few, and each is seen often enough to form a group."""
    levels = few_levels(values)
    if levels is None:
        return "continuous"
    return "discrete" if len(levels) <= max(2, np.sqrt(len(values)), min(5, len(values) / 2)) else "continuous"


def category(name: str, codes: Array, labels: Sequence[str]) -> Column:
    """A column of sorted levels from indices into `labels`. Labels that differ only in case are one level."""
    spelling = {label.casefold(): label for label in reversed(labels)}
    order = {key: index for index, key in enumerate(sorted(spelling))}
    recoded = np.array([*(order[label.casefold()] for label in labels), np.nan])
    values = recoded[np.where(np.isnan(codes), len(labels), codes).astype(int)]
    return Column(name, values, kind="category", levels=tuple(spelling[key] for key in order))


def recoded(column: Column, levels: tuple[str, ...]) -> Column:
    """A column in another coding of its categories. One that is not among the `levels` is missing."""
    if column.levels == levels:
        return column
    codes = np.array([levels.index(level) if level in levels else np.nan for level in (*column.levels, None)], float)
    return replace(column, values=codes[np.nan_to_num(column.values, nan=-1).astype(int)], levels=levels)


def in_one_coding(first: Column, second: Column) -> tuple[Column, Column]:
    """Two columns with the same levels, if either has any."""
    if first.levels == second.levels:
        return first, second
    first, second = with_kind(first, "category"), with_kind(second, "category")
    both = category("", np.append(first.values, second.values + len(first.levels)), first.levels + second.levels)
    values = np.split(both.values, [len(first.values)])
    return replace(first, values=values[0], levels=both.levels), replace(second, values=values[1], levels=both.levels)


def is_only_rounding(values: Array) -> bool:
    """Whether values differ only in the last digits of a double, or flicker in those of a single."""
    for part in (values[:100], values):
        finite = part[np.isfinite(part)] / 2
        if np.ptp(finite if len(finite) else 0) > 1e-6 * abs(finite).max(initial=0):
            return False
    are_counts = np.all(2 * finite == np.round(2 * finite)) and abs(finite).max(initial=0) < 2**52
    if are_counts or not np.ptp(finite):
        return False
    return bool(np.ptp(finite) <= 1e-13 * abs(finite).max()) or few_levels(finite, 8) is not None


def with_kind(column: Column, kind: Kind | None = None) -> Column:
    """The column as the given kind, or as the kind that its values suggest."""
    if column.kind == "category":
        if kind not in (None, "category"):
            raise InputError(
                f"Column {quoted(column.name)} holds text, so it cannot be {kind}. Keep it as a category, "
                "or write numbers in the file."
            )
        return column
    if kind != "category":
        return replace(column, kind=kind or kind_of(column.values))
    levels = np.unique(column.values[~np.isnan(column.values)])
    codes = np.where(np.isnan(column.values), np.nan, np.searchsorted(levels, column.values))
    return replace(column, values=codes, kind=kind, levels=tuple(map(number_text, levels)))
