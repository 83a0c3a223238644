"""The options that say which files to read and what to take from them, shared by `inspect` and `analyze`."""

import argparse
import math
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from engine.errors import InputError
from guiapp.cli.console import follow
from guiapp.cli.destinations import Read

if TYPE_CHECKING:
    from engine.runs.options import ImportOptions
    from engine.runs.selection import Selection
    from engine.runs.table import Column, Table

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the files, --output, --input and every option of reading and selecting."""
    parser.add_argument(
        "files", type=Read, nargs="+", metavar="FILE", help="runs; several files are joined, by any key"
    )

    columns = parser.add_argument_group("columns and runs (each may be repeated)")
    for flag, metavar, meaning in (
        ("--output", "NAME", "a column or series to analyse, or 'failed' (default: the proposed outputs)"),
        ("--input", "NAME", "an input (default: the proposed inputs)"),
        ("--ignore", "NAME", "a column that is neither input nor output"),
        ("--category", "NAME", "a column whose numbers are only labels"),
        ("--role", "NAME=ROLE", "a column's role: input, output, weight, id, constant or ignored"),
        ("--kind", "NAME=KIND", "a column's kind: continuous, discrete or category"),
        ("--derive", "NAME=FORMULA", "a computed output, such as 'gain=b-a' or 'unsafe=`peak drift`>0.02'"),
        ("--where", "CONDITION", "keep only the runs that meet it, such as 'load>=10'"),
        ("--name", "NAME=TEXT", "what to call a column in results, charts and reports"),
        ("--unit", "NAME=TEXT", "a column's unit"),
        ("--describe", "NAME=TEXT", "a column's description"),
        ("--append", "FILE", "more runs, with columns matched by name"),
    ):
        kind = Read if metavar == "FILE" else str
        columns.add_argument(flag, type=kind, action="append", default=[], metavar=metavar, help=meaning)

    form = parser.add_argument_group("how the files are read (default: worked out from each file)")
    form.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    form.add_argument("--separator", type=_separator, metavar="MARK", help="comma, semicolon, tab, space or a mark")
    form.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    form.add_argument("--header-line", type=_line, metavar="N", help="the line of column names; 0 if there is none")
    form.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    form.add_argument(
        "--steps",
        choices=["last", "mean", "maximum", "series"],
        help="what to keep of runs with a row per time step (default: last)",
    )
    form.add_argument(
        "--as-is",
        action="store_true",
        default=None,
        help="do not gather long format or agents, fill conditional inputs or even out rounding",
    )
    form.add_argument("--run-column", metavar="NAME", help="the column that says which run a time step belongs to")
    form.add_argument("--step-column", metavar="NAME", help="the column of time steps")
    form.add_argument(
        "--failure-value",
        action="append",
        type=_failure_value,
        metavar="NUMBER",
        help="what the simulator writes for a failed run, or 'none'; may be repeated",
    )


def import_options(options: argparse.Namespace, base: ImportOptions | None = None) -> ImportOptions:
    """What the command line overrules, on top of `base` (such as a project's settings)."""
    from engine.runs.options import ImportOptions

    base = base or ImportOptions()
    plain = ("encoding", "separator", "decimal", "header_line", "sheet", "steps", "run_column", "step_column", "as_is")
    changes = {name: value for name in plain if (value := getattr(options, name)) is not None}
    changes["roles"] = base.roles | _pairs(options.role) | dict.fromkeys(options.ignore, "ignored")
    changes["kinds"] = base.kinds | _pairs(options.kind) | dict.fromkeys(options.category, "category")
    changes["labels"] = {heading: dict(label) for heading, label in base.labels.items()}
    headings = {label.name: heading for heading, label in base.labels.items() if label.name}
    for name, field, text in _labels(options):
        changes["labels"].setdefault(headings.get(name, name), {})[field] = text
    if options.failure_value:
        changes["failure_values"] = tuple(value for value in options.failure_value if value is not None)
    return ImportOptions.checked(dict(base) | changes, "The options")


def _labels(options: argparse.Namespace) -> Iterator[tuple[str, str, str]]:
    """Parse NAME=TEXT, where the text may hold equals signs, and the name may within brackets."""
    for flag, field in ("name", "name"), ("unit", "unit"), ("describe", "description"):
        for text in getattr(options, flag):
            if not (match := re.fullmatch(r"((?:\[[^][]*\]|[^=])+?)=(?![^[]*\]=)(.*)", text, re.S)):
                raise InputError(f"--{flag} {text!r} needs a column's name, an equals sign and a text.")
            yield match[1], field, match[2]


def _pairs(texts: list[str]) -> dict[str, str]:
    """Parse NAME=VALUE texts, where only the name can hold another equals sign."""
    return {name: value for name, _, value in (text.rpartition("=") for text in texts)}


def read_table(options: argparse.Namespace) -> Table:
    """The files joined, with any further runs appended."""
    from engine.runs.reading import reading_runs

    return extend_table(follow(reading_runs(options.files, import_options(options))), options)


def extend_table(table: Table, options: argparse.Namespace, earlier: Sequence[Column] = ()) -> Table:
    """Append the files of --append. A table joined from several files takes as many at a time.

    The options may also name the `earlier` columns, as they were before they were labelled.
    """
    from engine.runs.labelling import stem_of

    if options.append:
        from engine.runs.reading import appending_runs

        table = follow(appending_runs(table, options.append, table.options))
    for name in (*options.ignore, *options.category, *_pairs([*options.role, *options.kind])):
        table[name]  # a misspelt name must not pass in silence
    known = {stem_of(name) for column in (*earlier, *table.columns) for name in (column.heading, column.name)}
    for name in {name for name, *_ in _labels(options)} - known - {each.name for each in selection(options).derived}:
        raise InputError(f"To label a column, give its name exactly: {table[name].heading or table[name].name!r}.")
    return table


def selection(options: argparse.Namespace) -> Selection:
    from engine.runs.selection import Derived, Selection

    derived = []
    for text in options.derive:
        name, _, expression = text.partition("=")
        if not name.strip() or not expression.strip() or expression.startswith("=") or name[-1] in "<>!":
            raise InputError(f"--derive {text!r} needs a name and a formula, such as 'gain=b-a'.")
        derived.append(Derived(name=name.strip(), expression=expression.strip()))
    return Selection(outputs=options.output, inputs=options.input, derived=tuple(derived), filters=options.where)


def _separator(text: str) -> str:
    mark = SEPARATORS.get(text, text)
    if len(mark) != 1:
        raise argparse.ArgumentTypeError("give comma, semicolon, tab, space or a single character")
    return mark


def _line(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a line number, or 0 for a file with no header")
    return int(text)


def _failure_value(text: str) -> float | None:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        if text == "none":
            return None
    raise argparse.ArgumentTypeError("give a finite number, or 'none'")
