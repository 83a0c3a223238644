"""The commands for the user's own simulator: `design` and `run`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.wording import printable
from guiapp.cli.console import follow, write
from guiapp.cli.destinations import Argument, Folder, Read
from guiapp.cli.runs_out import add_seed_and_out, write_runs

if TYPE_CHECKING:
    from engine.simulators.external.driver import Completed

FAILURES_SHOWN = 5
METHODS = ("lhs", "sobol", "random", "saltelli", "morris", "factorial")


def register(commands: argparse._SubParsersAction) -> None:
    design = commands.add_parser("design", help="choose input values for your own simulator")
    design.add_argument("distributions", type=Read, metavar="FILE", help="the inputs' distributions, in TOML")
    design.add_argument("--runs", type=int, required=True, metavar="N", help="the number of design points, at most")
    design.add_argument("--method", choices=METHODS, default="lhs", help="(lhs: Latin hypercube)")
    design.add_argument("--replicates", type=int, default=1, metavar="N", help="runs at each point (1)")
    add_seed_and_out(design)
    design.set_defaults(run=write_design)

    run = commands.add_parser(
        "run",
        help="run your own program on each row of a design",
        usage="%(prog)s DESIGN --out PATH [options] -- PROGRAM [ARGUMENT ...]",
        description="Give the same command again to resume after an interruption.",
    )
    run.add_argument("design", type=Read, metavar="DESIGN", help="a table with a row per run and a column per input")
    run.add_argument(
        "arguments",
        type=Argument,
        nargs="+",
        metavar="PROGRAM",
        help="and its arguments, where {name} is an input's value, {seed} and {run} are the run's own, {inputs} is a "
        "JSON file of them all, and {here} is the current folder",
    )
    add_seed_and_out(run)
    run.add_argument(
        "--template", type=Read, action="append", default=[], metavar="FILE", help="an input file to fill in"
    )
    run.add_argument("--output", action="append", default=[], metavar="NAME", help="an output to keep (all)")
    run.add_argument("--output-file", default="", metavar="NAME", help="where the results are, if they are not printed")
    run.add_argument("--timeout", type=float, metavar="SECONDS", help="stop a run that takes longer")
    run.add_argument("--workers", type=int, metavar="N", help="runs at once (one per core)")
    run.add_argument("--cluster", default="", metavar="ADDRESS", help="of a Dask scheduler to run on")
    run.add_argument("--journal", type=Folder, metavar="FOLDER", help="where finished runs are kept (PATH.journal)")
    run.add_argument("--retry-failed", action="store_true", help="make the journal's failed runs again")
    run.set_defaults(run=run_program)

    commands.add_parser("worker").set_defaults(run=serve)  # how a frozen application starts its worker processes


def write_design(options: argparse.Namespace) -> None:
    from engine.inputs.declared import read_declared
    from engine.inputs.design import make_design

    declared = read_declared(Path(options.distributions))
    write_runs(make_design(declared, options.runs, options.method, options.replicates, options.seed), options.out)


def run_program(options: argparse.Namespace) -> None:
    from engine.simulators.external.command import Command
    from engine.simulators.external.driver import Execution, run_design
    from engine.simulators.external.plan import read_design

    command = Command(
        arguments=options.arguments, templates=options.template, output_file=options.output_file, outputs=options.output
    )
    execution = Execution.checked({name: getattr(options, name) for name in Execution.model_fields}, "Options")
    journal = options.journal or f"{options.design if options.out == '-' else options.out}.journal"
    completed = follow(run_design(read_design(options.design), command, journal, execution, options.seed))
    _report(completed, Path(journal))
    write_runs(completed.table, options.out)


def serve(options: argparse.Namespace) -> None:
    from engine.simulators.external import worker

    worker.serve()


def _report(completed: "Completed", journal: Path) -> None:
    runs, listing = completed.table.runs, journal / "failures.txt"
    reasons = [printable(f"Row {row} {reason}") for row, reason in completed.failures.items()]
    write(str(listing), "".join(f"{reason}\n" for reason in reasons))
    print(
        f"{runs:,} runs, {len(reasons):,} failed; {completed.resumed:,} were already in the journal.", file=sys.stderr
    )
    if reasons:
        print(*reasons[:FAILURES_SHOWN], f"Every failure is listed in {listing}.", sep="\n", file=sys.stderr)
    if len(reasons) == runs:
        raise InputError(
            f"Every run failed. Look in {journal / 'runs'}, correct the cause, and run again with --retry-failed."
        )
