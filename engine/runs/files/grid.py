"""The cells below the header, gathered block by block as numbers and words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from fastnumbers import try_array

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.runs.files.labels import MOST_SPELLINGS, Coded, Spellings
from engine.runs.files.layout import Layout, extent, is_comment, names_in, some_rows
from engine.runs.files.spelling import Cell, Row, decimal_mark, is_missing, is_number, spelled_number, tidy
from engine.runs.limits import ROWS
from engine.runs.options import ImportOptions
from engine.wording import counted, numbered

BLOCK_CELLS = 50_000
_SWAP_MARKS = str.maketrans(".,", ",.")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|std|stdev|sd|min(imum)?|max(imum)?|count):?", re.I)


class Grid:
    """The cells below a header. Each is a number, or NaN together with the index of its text in `words`."""

    def __init__(self, layout: Layout, head: list[Row], file: str, separator: str, options: ImportOptions) -> None:
        self.layout, self.file, self.spaced = layout, file, separator == " "
        runs = some_rows([row for row in head if row[0] > layout.last_line and row[1]])
        self.decimal, self._doubts = (options.decimal, []) if options.decimal else decimal_mark(runs, separator, file)
        self.spellings = {
            j: Spellings(wanted)
            for j, name in enumerate(layout.names)
            if (wanted := options.kinds.get(name) == "category")
            or _may_be_labels([c[j] for _, c in runs if j < len(c)])
        }
        self.width = len(layout.names)
        self.rows = 0
        self.words: dict[str, int] = {}
        self.percentages: set[int] = set()
        self._lines: list[Array] = []
        self._numbers: list[list[Array]] = [[] for _ in layout.names]
        self._codes: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
        self._skipped: list[int] = []
        self._short: list[int] = []

    def fill(self, rows: Iterator[Row]) -> Iterator[Grid]:
        """Add rows, pausing after each block."""
        while block := list(islice(rows, BLOCK_CELLS // self.width)):
            self._add_rows([row for row in block if row[0] > self.layout.last_line])
            yield self

    def _add_rows(self, rows: Sequence[Row]) -> None:
        runs = [row for row in rows if self._is_plain(row[1]) or self._admit(*row)]
        if len(self._short) > 10 + (self.rows + len(runs)) // 2:
            raise self._misfit(self._short[0], "fewer")
        if not runs:
            return
        cells = list(chain.from_iterable(cells for _, cells in runs))
        numbers = self._plain_numbers(cells).reshape(-1, self.width).T.copy()
        for j in np.flatnonzero(np.isnan(numbers).any(axis=1)).tolist():
            self._read_cells(j, cells[j :: self.width], numbers[j])
        for j in list(self.spellings):
            self._keep_spellings(j, Coded.of(cells[j :: self.width]))
        self._add(np.array([line for line, _ in runs]), list(numbers))

    def add_columns(self, first_line: int, columns: Sequence[Array | Coded]) -> None:
        """Add consecutive lines that are all runs, with some columns already numbers."""
        numbers = []
        for j, column in enumerate(columns):
            if isinstance(column, Coded):
                numbers.append(self._plain_numbers(column.cells)[column.codes])
                rows = np.flatnonzero(np.isnan(numbers[-1]))
                used, codes = np.unique(column.codes[rows], return_inverse=True)
                self._read_words(j, rows, Coded([column.cells[code] for code in used.tolist()], codes), numbers[-1])
                self._keep_spellings(j, column)
            else:
                numbers.append(column)
                self.spellings.pop(j, None)
        self._add(first_line + np.arange(len(numbers[0])), numbers)

    def spelled(self, j: int) -> Coded | None:
        """Hand over a column as it was written, if it may hold labels that look like numbers."""
        return kept.whole() if (kept := self.spellings.pop(j, None)) else None

    def take(self, j: int) -> tuple[Array, Array, Array]:
        """Hand over a column: its numbers, the rows that hold words instead, and those words' indices."""
        numbers, self._numbers[j] = np.concatenate(self._numbers[j]), []
        rows, codes = zip(*self._codes.pop(j, [(np.empty(0, int), np.empty(0, int))]), strict=True)
        return numbers, np.concatenate(rows), np.concatenate(codes)

    def lines(self) -> Array:
        """The line that each row came from."""
        return np.concatenate(self._lines)

    def notes(self) -> list[Diagnostic]:
        remarks = (
            ("skipped_lines", "skipped for holding no run", self._skipped),
            ("short_lines", "too short, so the last values are missing", self._short),
        )
        return self._doubts + [
            warning(code, f"{self.file}, {numbered('line', lines)}: {text}.") for code, text, lines in remarks if lines
        ]

    def _add(self, lines: Array, numbers: list[Array]) -> None:
        self.rows += len(lines)
        ROWS.check(self.rows, self.file)
        self._lines.append(lines)
        for blocks, block in zip(self._numbers, numbers, strict=True):
            blocks.append(block)

    def _is_plain(self, cells: list[Cell]) -> bool:
        return len(cells) == self.width and str(cells[0])[:1].isdigit() and cells[0] != self.layout.names[0]

    def _admit(self, line: int, cells: list[Cell]) -> bool:
        """Whether an unusual row is a run, in which case it is cut or padded to the table's width."""
        filled = extent(cells)
        if not filled or (is_comment(cells) and (self.layout.numbers_first or len(cells) != self.width)):
            return False
        if self._is_remark(cells, filled):
            self._skipped.append(line)
            return False
        if filled > self.width:
            raise self._misfit(line, "more")
        if len(cells) < self.width and any(self.layout.names[len(cells) :]):
            if self.spaced:  # nothing shows which value is absent
                raise self._misfit(line, "fewer")
            self._short.append(line)
        cells[:] = cells[: self.width] + [""] * (self.width - len(cells))
        return True

    def _is_remark(self, cells: list[Cell], filled: int) -> bool:
        """Whether a row is a repeated header, a footer or a row of totals."""
        first = tidy(cells[0])
        if first == self.layout.names[0] and names_in(cells[:filled]) == self.layout.names[:filled] and filled > 1:
            return True
        if self.width == 1 or is_number(first) or is_missing(first):
            return False
        if self.layout.numbers_first:
            return bool(_SUMMARY.fullmatch(first)) or not any(map(is_number, cells)) or len(cells) < self.width
        return len(cells) == 1

    def _misfit(self, line: int, amount: str) -> InputError:
        return InputError(
            f"{self.file}, line {line} has {amount} values than the table's {counted(self.width, 'column')}. "
            "Correct or delete that line: write NaN for a missing value, and quote any text that holds the separator."
        )

    def _plain_numbers(self, cells: list[Cell]) -> Array:
        if self.decimal == ",":
            cells = [cell.translate(_SWAP_MARKS) if isinstance(cell, str) else cell for cell in cells]
        return try_array(cells, on_fail=np.nan)

    def _keep_spellings(self, j: int, block: Coded) -> None:
        if kept := self.spellings.get(j):
            kept.add(block)
            if len(kept.places) > MOST_SPELLINGS and not kept.is_wanted:
                del self.spellings[j]

    def _read_cells(self, j: int, cells: list[Cell], numbers: Array) -> None:
        rows = np.flatnonzero(np.isnan(numbers))
        self._read_words(j, rows, Coded.of([str(cells[row]) for row in rows.tolist()]), numbers)

    def _read_words(self, j: int, rows: Array, written: Coded, numbers: Array) -> None:
        """Fill in the numbers that are spelled unusually in some rows, and index whatever else is written there."""
        spelled = [(text, spelled_number(text, self.decimal)) for text in map(str, written.cells)]
        if any("%" in text for text, number in spelled if number is not None):
            self.percentages.add(j)
        numbers[rows] = np.array([number for _, number in spelled], float)[written.codes]  # None becomes NaN
        index = [self.words.setdefault(tidy(text), len(self.words)) if n is None else -1 for text, n in spelled]
        codes = np.array(index, np.int32)[written.codes]
        self._codes[j].append(((self.rows + rows[codes >= 0]).astype(np.int32), codes[codes >= 0]))


def _may_be_labels(cells: list[Cell]) -> bool:
    """Whether a column's first cells, if there are any, are a few short texts and not just plain whole numbers."""
    texts = {cell for cell in cells if isinstance(cell, str)}
    plain = all(text.isdecimal() and (text == "0" or text[0] != "0") for text in texts)
    return not cells or (not plain and len(texts) <= 50 and min(map(len, texts)) < 8)
