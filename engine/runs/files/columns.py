"""Deciding whether each column of a grid holds numbers, true and false, times, or categories."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.jobs import Job, Progress
from engine.runs.files import times
from engine.runs.files.grid import Grid
from engine.runs.files.labels import NOT_APPLICABLE, Coded, na_is_a_label, twins
from engine.runs.files.spelling import MISSING, TRUTH, is_missing, is_number, spelled_number, tidy
from engine.runs.identifiers import INDEX, has_id_name, is_whole
from engine.runs.kinds import category
from engine.runs.options import ImportOptions
from engine.runs.table import Column, Raw, Source
from engine.wording import counted, listed, number_text, numbered, quoted

_WITH_UNIT = re.compile(r"(\S+) ([^\d\s]\S*)")


def collect(grid: Grid, source: Source, options: ImportOptions) -> Job[Raw]:
    """The grid's columns, without those that have neither a name nor a value."""
    layout = grid.layout
    if not grid.rows:
        raise InputError(f"{grid.file} has no runs below its header. Export the runs again.")
    reader, columns = _ColumnReader(grid, options), list[Column]()
    for j, name in enumerate(layout.names):
        yield Progress(f"Reading the columns of {grid.file}", j / grid.width)
        column = reader.read(j, name or f"column{j + 1}")
        column = replace(column, name=name, unit=column.unit or "".join(layout.units[j : j + 1]))
        if name or not np.isnan(column.values).all():
            is_index = not (j or name or column.levels) and layout.header_line and is_whole(column.values)
            columns += [replace(column, role="id", reason=INDEX)] if is_index else _real_parts(column)
    if not columns:
        raise InputError(f"{grid.file} holds no values. Export the runs again.")
    if percentages := [layout.names[j] or f"column{j + 1}" for j in sorted(grid.percentages)]:
        text = f"{grid.file}: percentages in {listed(percentages)} were read as fractions (5% is 0.05)."
        reader.notes.append(warning("percentages", text))
    found = {"exporter": layout.exporter, "decimal": grid.decimal, "header_line": layout.header_line, "rows": grid.rows}
    return Raw(tuple(columns), (source.model_copy(update=found),), (*layout.notes, *grid.notes(), *reader.notes))


def _real_parts(column: Column) -> Iterator[Column]:
    if not np.iscomplexobj(column.values):
        yield column
        return
    for part, values in ("real", column.values.real), ("imaginary", column.values.imag):
        values = np.where(np.isnan(column.values), np.nan, values)
        yield replace(column, name=f"{column.name}, {part} part".lstrip(", "), values=values)


class _Words(NamedTuple):
    """The rows of a column that hold words, and those words' indices in the grid."""

    rows: Array
    codes: Array


class _ColumnReader:
    def __init__(self, grid: Grid, options: ImportOptions) -> None:
        self.grid, self.options = grid, options
        self.words = list(grid.words)
        self.lines = grid.lines()
        self.notes: list[Diagnostic] = []

    def read(self, j: int, name: str) -> Column:
        values, *found = self.grid.take(j)
        written, spelled = _Words(*found), self.grid.spelled(j)
        present = self._without(written, MISSING.fullmatch)
        is_label = self.options.kinds.get(name) == "category" or self._has_twins(name, spelled)
        if not is_label:
            if not len(present.rows):
                return Column(name, values)
            if column := self._as_numbers(j, name, values, present):
                return column
        self.grid.percentages.discard(j)
        column = self._as_category(name, spelled or self._respelled(values, written))
        if not (is_label or self._names_runs(j, name, values)) and not np.isnan(values).all():
            self._warn("mixed_column", name, "mixes numbers and words; read as categories")
        return column

    def _warn(self, code: str, name: str, text: str, *options: str) -> None:
        self.notes.append(warning(code, f"{self.grid.file}: column {quoted(name)} {text}.", *options))

    def _without(self, words: _Words, unwanted: Callable[[str], object]) -> _Words:
        keep = ~np.isin(words.codes, [code for code in np.unique(words.codes).tolist() if unwanted(self.words[code])])
        return _Words(words.rows[keep], words.codes[keep])

    def _has_twins(self, name: str, spelled: Coded | None) -> bool:
        if not spelled or name in self.options.kinds:
            return False
        if found := twins(list(dict.fromkeys(tidy(cell) for cell in spelled.cells if isinstance(cell, str)))):
            text = f"holds both {listed(sorted(found, key=float)[:2])}, so its values were read as labels"
            self._warn("numbers_as_labels", name, text, "kind")
        return bool(found)

    def _names_runs(self, j: int, name: str, values: Array) -> bool:
        """Whether a column's words are names among the runs' numbers, such as "base"."""
        numbers = values[~np.isnan(values)]
        if self.options.roles.get(name) in ("ignored", "id") or (has_id_name(name) and is_whole(numbers)):
            return True
        return (
            j == 0
            and is_whole(numbers)
            and np.ptp(numbers if len(numbers) else 0) / 2 < len(set(numbers)) == len(numbers) > 12
        )

    def _as_numbers(self, j: int, name: str, values: Array, present: _Words) -> Column | None:
        numbers, worded = values[~np.isnan(values)], self._without(present, is_missing)
        distinct, position = np.unique(worded.codes, return_inverse=True)
        words = [self.words[code] for code in distinct.tolist()]
        if words and (converted := self._converted(words, numbers)):
            values = values.astype(converted[0].dtype)
            values[worded.rows] = converted[0][position]
            return Column(name, values, unit=converted[1])
        if words and self._names_runs(j, name, values):
            return None
        if _mostly_numbers(numbers, words, len(worded.rows)):
            self._report_words(name, present)
            return Column(name, values)
        if len(words) > 12 and 2 * sum(map(times.is_time, words[:100])) > len(words[:100]):
            text = "was read as text: write every date year first, and every duration as h:mm:ss"
            self._warn("unread_times", name, text)
        return None

    def _converted(self, words: list[str], numbers: Array) -> tuple[Array, str] | None:
        """The values and unit of words that are all true or false, complex numbers, times or numbers with one unit."""
        if all(word.lower() in TRUTH for word in words) and np.isin(numbers, (0, 1)).all():
            return np.array([TRUTH[word.lower()] for word in words]), ""
        if (values := times.complex_numbers(words)) is not None:
            return values, ""
        if not numbers.any() and (values := times.durations(words)) is not None:
            return values, times.DURATION_UNIT
        if len(numbers):
            return None
        if (values := times.dates(words)) is not None:
            return values, times.DATE_UNIT
        amounts, units = [], set()
        for word in words:
            match = _WITH_UNIT.fullmatch(word)
            if not match or (amount := spelled_number(match[1], self.grid.decimal)) is None:
                return None
            amounts.append(amount)
            units.add(match[2])
        return (np.array(amounts), units.pop()) if len(units) == 1 else None

    def _report_words(self, name: str, present: _Words) -> None:
        """Warn that words among numbers are read as missing. Refuse one with digits, which may be a mistyped number."""
        distinct, first = np.unique(present.codes, return_index=True)
        words = [self.words[code] for code in distinct.tolist()]
        for word, row in zip(words, present.rows[first], strict=True):
            if re.search(r"\d", word):
                mark = f" with the decimal mark {self.grid.decimal!r}" * is_number(word)
                raise InputError(
                    f"{self.grid.file}, line {self.lines[row]}, column {quoted(name)}: {quoted(word)} is not a "
                    f"number{mark}. Correct or empty the cell, or make the column a category, or ignore it.",
                    "category",
                    "ignore",
                )
        cells, lines = counted(len(present.rows), "cell"), numbered("line", np.unique(self.lines[present.rows]))
        text = f"has {cells} with {listed([quoted(word) for word in words], 3)}, read as missing ({lines})"
        self._warn("words_as_missing", name, text)

    def _respelled(self, values: Array, words: _Words) -> Coded:
        """Code a column whose spellings were not kept."""
        numbers, codes = np.unique(values, return_inverse=True)
        distinct, position = np.unique(words.codes, return_inverse=True)
        codes[words.rows] = len(numbers) + position
        return Coded([*map(number_text, numbers), *(self.words[code] for code in distinct.tolist())], codes)

    def _as_category(self, name: str, coded: Coded) -> Column:
        texts = [number_text(cell) if isinstance(cell, float) else tidy(cell) for cell in coded.cells]
        counts = np.bincount(coded.codes, minlength=len(texts))
        kept = [k for k, text in enumerate(texts) if counts[k] and not MISSING.fullmatch(text)]
        doubtful = [k for k, text in enumerate(texts) if counts[k] and NOT_APPLICABLE.fullmatch(text)]
        if doubtful and na_is_a_label([texts[k] for k in kept], counts[doubtful].sum() / len(coded.codes)):
            self._warn(
                "na_as_label", name, f"holds {quoted(texts[doubtful[0]])} among words: in an input, it is a label"
            )
            kept += doubtful
        places, labels = np.full(len(texts), np.nan), [texts[k] for k in kept]
        places[kept] = range(len(kept))
        column = category(name, places[coded.codes], labels)
        if len(column.levels) < len(set(labels)):
            self._warn("merged_levels", name, "has names that differ only in case, which were merged")
        return column


def _mostly_numbers(numbers: Array, words: list[str], word_count: int) -> bool:
    """Whether a column holds numbers, as opposed to labels of which some happen to be numbers: 1, 2, 4 and "auto"."""
    if words and all(map(is_number, words)):  # under the other decimal mark
        return True
    if not len(numbers):
        return False
    if word_count <= len(numbers) / 10:
        return True
    return len(np.unique(numbers)) > 12 and (word_count < len(numbers) or len(words) <= 3)
