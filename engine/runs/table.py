"""A table of runs, as it was understood."""

from dataclasses import dataclass
from typing import Literal

from engine.arrays import Array
from engine.errors import InputError
from engine.record import Record

Role = Literal["input", "output", "id", "constant", "ignored"]
Kind = Literal["continuous", "discrete", "category"]


@dataclass(frozen=True, eq=False)
class Column:
    """One value per run, as float64 with NaN for missing. A category's values index its `levels`."""

    name: str
    values: Array
    role: Role = "input"
    kind: Kind = "continuous"
    levels: tuple[str, ...] = ()
    unit: str = ""


class Source(Record):
    """A file that runs were read from."""

    name: str
    sha256: str


@dataclass(frozen=True, eq=False)
class Table:
    """Every run that was read, failed ones included."""

    columns: tuple[Column, ...]
    sources: tuple[Source, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def runs(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(f"There is no column named {name!r}.")
