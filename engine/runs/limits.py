"""How large a table may be. Whatever is beyond a limit is refused by name, before memory is spent on it."""

from typing import NamedTuple

from engine.errors import InputError


class Limit(NamedTuple):
    most: int
    what: str
    cure: str
    options: tuple[str, ...] = ()

    def check(self, count: int, subject: str) -> None:
        if count > self.most:
            raise InputError(
                f"{subject} has more than the limit of {self.most:,} {self.what}. {self.cure}", *self.options
            )


FEWEST_RUNS = 20

BYTES = Limit(2**30, "bytes (1 GB), unpacked size included", "Keep fewer runs or columns.")
ROWS = Limit(1_000_000, "rows", "Keep fewer runs or time steps.")
INPUTS = Limit(500, "inputs", "Name the inputs.", ("input",))
OUTPUTS = Limit(5_000, "output columns", "Keep fewer outputs or time steps.")
COLUMNS = Limit(6_000, "columns, which leaves room for 500 inputs and 5,000 outputs", "Keep fewer columns.")
LINE = Limit(2**22, "characters in a line", "Check that it is a table with one run per line.")
SHEET_CELLS = Limit(BYTES.most // 32, "cells in a sheet", "Delete stray cells far from the table, or save it as CSV.")
SERIES_CELLS = Limit(
    BYTES.most // 8, "values (1 GB)", "Keep fewer values for each run, or record all at the same steps.", ("steps",)
)
