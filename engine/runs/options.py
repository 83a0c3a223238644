"""Everything a user can overrule when runs are read. A project keeps it, so the next file opens the same way."""

from typing import Literal

from pydantic import ConfigDict, Field

from engine.record import Record

Role = Literal["input", "output", "weight", "id", "constant", "ignored"]
Kind = Literal["continuous", "discrete", "category"]
Reduction = Literal["last", "mean", "maximum", "series"]


class Label(Record):
    """What to call a column, in place of what its file says. Empty texts change nothing."""

    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field("", max_length=200)
    unit: str = Field("", max_length=50)
    description: str = Field("", max_length=1000)


class ImportOptions(Record):
    """What a user overrules when runs are read. None means "work it out from the file".

    The fields up to `sheet` need the files; `interpret` applies the rest to rows that are already read.

    Attributes
    ----------
    encoding, separator, decimal
        How a text file is written. The separator " " stands for any run of spaces.
    header_line
        The line of the names, counted from 1; 0 for a file with no header.
    sheet
        The name of a workbook's sheet.
    roles, kinds
        By column name, in place of those proposed.
    labels
        By column name, a name, a unit and a description for results, charts and reports.
    as_is
        Whether to do without gathering long format and agents, filling conditional inputs, and evening out rounding.
    steps
        What to keep of a run that has a row per time step.
    run_column, step_column
        Together, they declare that there is a row per run and step.
    failure_values
        What the simulator writes for a failed run; () for nothing.
    """

    encoding: str | None = None
    separator: str | None = Field(None, min_length=1, max_length=1)  # " " stands for any run of spaces
    decimal: Literal[".", ","] | None = None
    header_line: int | None = Field(None, ge=0)  # counted from 1; 0 for a file with no header
    sheet: str | None = None

    roles: dict[str, Role] = Field(default_factory=dict)
    kinds: dict[str, Kind] = Field(default_factory=dict)
    labels: dict[str, Label] = Field(default_factory=dict)
    as_is: bool = False
    steps: Reduction = "last"  # what to keep of a run that has a row per time step
    run_column: str | None = None  # with `step_column`, declares that there is a row per run and step
    step_column: str | None = None
    failure_values: tuple[float, ...] | None = None  # what the simulator writes for a failed run; () for nothing
