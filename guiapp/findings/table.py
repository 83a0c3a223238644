"""A table of findings: shown rounded, and saved or copied with every digit."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from guiapp.findings.numbers import number

type Cell = str | int | float | None

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Table:
    """A titled table of findings. Save one with `guiapp.findings.sheets.save_tables`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def shown(self) -> list[list[str]]:
        return [[shown(cell) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so are aligned to the right."""
        return [any(isinstance(row[i], int | float) for row in self.rows) for i in range(len(self.columns))]

    def as_text(self, separator: str = "\t") -> str:
        """Write the table as delimited text, by default with tabs for the clipboard.

        Text that a spreadsheet would run as a formula gets an apostrophe first.
        """
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in (self.columns, *self.rows))
        return text.getvalue()


def shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return number(cell)
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell


def _inert(cell: Cell) -> Cell:
    risky = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if risky else cell
