"""What the commands that make runs share."""

import argparse
import sys
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.wording import printable
from guiapp.cli.console import write
from guiapp.cli.destinations import Written

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.runs.table import Table
    from guiapp.project import Project


def add_seed_and_out(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same numbers (0)")
    add_out(parser, required)


def add_out(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--out", type=Written, required=required, metavar="PATH", help="the CSV file to write, or - for standard output"
    )


def latest_fit(project: Project, path: str) -> Analysis:
    """Find the last analysis that fitted a model to the project's present runs."""
    fitted = [entry.analysis for entry in project.entries if entry.analysis.fits]
    if not (on_these_runs := [analysis for analysis in fitted if analysis.study.table is project.table]):
        raise InputError(
            f"{path} has no model fitted to its present runs. Analyse it with a model, saving it with --project."
        )
    return on_these_runs[-1]


def write_runs(table: Table, path: str) -> None:
    from engine.runs.writing import csv_text, write_csv

    for warning in table.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    if path == "-":
        write(path, csv_text(table))
    else:
        write_csv(table, path)
