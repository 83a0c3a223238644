"""`stochsense inspect`: what was read, and the roles proposed."""

import argparse
import json
import textwrap
from typing import TYPE_CHECKING, Any

from engine.wording import aligned, printable, with_unit
from guiapp.cli import reading
from guiapp.cli.console import with_flags, write
from guiapp.cli.destinations import Written

if TYPE_CHECKING:
    from engine.runs.table import Column, Table

_MOST_LISTED = 60


def register(commands: argparse._SubParsersAction) -> None:
    summary = "show how files of runs are read, and the role proposed for each column"
    parser = commands.add_parser("inspect", help=summary, description=summary.capitalize() + ".")
    reading.add_arguments(parser)
    parser.add_argument("--json", type=Written, metavar="PATH", help="write the same as JSON; - for standard output")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from engine.runs.formulas import meeting
    from engine.runs.selection import arrange

    read, selection = reading.read_table(options), reading.selection(options)
    table = arrange(read, selection)
    summary = describe(table, [c for c in table.columns if c.name in read or c.role == "output"])
    if selection.filters:
        summary["filters"] = {formula: int(meeting(formula, table).sum()) for formula in selection.filters}
    if options.json:
        write(options.json, json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False) + "\n")
    if options.json != "-":
        write("-", _text(table, summary))


def describe(table: Table, columns: list[Column]) -> dict[str, Any]:
    return {
        "runs": table.runs,
        "failed_runs": table.failed_runs,
        "warnings": list(table.warnings),
        "diagnostics": [each.model_dump() for each in table.diagnostics],
        "columns": [_describe_column(column) for column in columns],
        "failures": [failure.model_dump() for failure in table.failures],
        "files": [source.model_dump(exclude={"first_lines", "rows_before"}) for source in table.sources],
    }


def _describe_column(column: Column) -> dict[str, Any]:
    import numpy as np

    present = column.values[np.isfinite(column.values)]
    scale = 1.0 if np.abs(present).max(initial=0) < 1e300 else 2.0**32  # so that the sum stays finite
    return {
        "name": column.name,
        "role": column.role,
        "kind": column.kind,
        "missing": len(column.values) - len(present),
        "mean": float(np.mean(present / scale) * scale) if len(present) and column.kind != "category" else None,
        "unit": column.unit,
        "description": column.description,
        "levels": list(column.levels[:100]),
        "reason": column.reason,
        "unclear": column.unclear,
    }


def _text(table: Table, summary: dict[str, Any]) -> str:
    from guiapp.findings.origins import how_read

    lines = [printable(f"{each.name}: {how_read(each)}{' appended' * each.appended}") for each in table.sources]
    lines.append(f"Runs: {table.runs:,}, of which {table.failed_runs:,} failed")
    lines += [printable(f"Runs where {formula}: {runs:,}") for formula, runs in summary.get("filters", {}).items()]
    rows = [
        [
            with_unit(column["name"], column["unit"]),
            column["role"] + "?" * column["unclear"],
            column["kind"],
            f"{column['missing']:,}",
            "" if column["mean"] is None else f"{column['mean']:.6g}",
            column["reason"],
        ]
        for column in summary["columns"][:_MOST_LISTED]
    ]
    lines += ["", aligned([["Column", "Role", "Kind", "Missing", "Mean", "Why"], *rows])]
    if len(summary["columns"]) > _MOST_LISTED:
        lines.append(f"... and {len(summary['columns']) - _MOST_LISTED:,} more columns, which --json lists.")
    if warnings := [with_flags(each.text, each.options) for each in table.diagnostics]:
        lines += ["", *(textwrap.fill(f"* {printable(w)}", 120, subsequent_indent="  ") for w in warnings)]
    return "\n".join(lines) + "\n"
