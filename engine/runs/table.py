"""A table of runs, as it was understood."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, texts
from engine.errors import InputError
from engine.estimates import Exclusion
from engine.record import Record
from engine.runs.options import ImportOptions, Kind, Role

__all__ = ["PASTED", "Column", "Kind", "Raw", "Role", "Source", "Table"]

PASTED = "Pasted table"  # the source of runs from the clipboard


@dataclass(frozen=True, eq=False)
class Column:
    """One named column of a table.

    Attributes
    ----------
    values
        One per run, as float64 with NaN for missing. A category's values index its `levels`.
    role, reason
        "input", "output", "weight", "id", "constant" or "ignored", and why.
    kind
        "continuous", "discrete" or "category".
    unclear
        Whether the role is a guess that the user must confirm.
    source
        Which of the joined files it came from.
    heading
        Its name in that file, if the user gave it another.
    """

    name: str
    values: Array
    role: Role = "input"
    kind: Kind = "continuous"
    levels: tuple[str, ...] = ()
    unit: str = ""
    reason: str = ""  # why it has this role
    unclear: bool = False  # the role is a guess that the user must confirm
    source: int = 0  # which of the joined files it came from
    description: str = ""
    heading: str = ""


class Source(Record):
    """A file that runs were read from, and how it was understood. Empty fields do not apply to it."""

    name: str
    sha256: str
    exporter: str = ""
    format: str = ""  # if it is neither text nor a workbook
    encoding: str = ""
    separator: str = ""  # " " stands for any run of spaces
    decimal: str = ""
    header_line: int = 0  # counted from 1; 0 if there is no header
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    rows: int = 0
    key: str = ""  # the columns by which it was joined to the files before it
    first_lines: tuple[str, ...] = ()
    appended: bool = False
    rows_before: int = 0  # in the table that it was appended to


@dataclass(frozen=True, eq=False)
class Raw:
    """The files' rows before any interpretation. A column with a `reason` had its role declared by its file."""

    columns: tuple[Column, ...]
    sources: tuple[Source, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Every run that was read, failed ones included. The outputs of a failed run are NaN or infinite.

    Attributes
    ----------
    columns
        In order. ``table[name]`` finds one by its name.
    sources, options
        The files that the runs came from, and what the user overruled in reading them.
    failures
        The runs with a failed output, by reason. Each appears once.
    step_column
        Set if the files had a row per run and time step.
    raw
        The files' rows before any interpretation.
    """

    columns: tuple[Column, ...]
    sources: tuple[Source, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    failures: tuple[Exclusion, ...] = ()  # each run with a failed output appears once
    step_column: str | None = None  # set if the files had a row per run and time step
    options: ImportOptions = field(default_factory=ImportOptions)
    raw: Raw | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return texts(self.diagnostics, "warning")

    @property
    def runs(self) -> int:
        return len(self.columns[0].values)

    @property
    def failed_runs(self) -> int:
        return sum(len(failure.runs) for failure in self.failures)

    @cached_property
    def failed(self) -> Array:
        """Whether each run failed."""
        failed = np.zeros(self.runs, bool)
        for failure in self.failures:
            failed[np.array(failure.runs, int) - 1] = True
        return failed

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == role)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        """Find a column by its name or, where only one fits, by that name in another case or without its unit."""
        if name in self:
            return self._by_name[name]
        if fitting := [column for column in self.columns if column.heading == name != ""]:
            return fitting[0]
        if len(fitting := [column for column in self.columns if _plain(name) in _aliases(column)]) == 1:
            return fitting[0]
        nearest = get_close_matches(name, self.names) or self.names[:12]
        raise InputError(f"There is no column named {name!r}. Did you mean one of {', '.join(map(repr, nearest))}?")

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _aliases(column: Column) -> set[str]:
    name = _plain(column.name)
    aliases = {name, _plain(f"{name} [{column.unit}]"), re.sub(r" [\[(][^\[(]*[\])]$", "", name)}
    return aliases | set(name.split(" - ", 1)) if re.match(r"p\d+ - ", name) else aliases  # as ANSYS names them
