"""The commands for the user's own simulator: `design` and `run`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.wording import aligned, number_text, printable
from guiapp.cli.console import follow
from guiapp.cli.destinations import Argument, Folder, Read, Updated
from guiapp.cli.runs_out import add_seed_and_out, write_runs

if TYPE_CHECKING:
    from engine.runs.table import Table
    from engine.simulators.external.command import Command
    from engine.simulators.external.driver import Completed
    from engine.simulators.external.execution import Execution
    from engine.simulators.external.trial import TrialRun

FAILURES_SHOWN, LINES_SHOWN = 5, 200
METHODS = ("lhs", "sobol", "random", "saltelli", "morris", "factorial")


def register(commands: argparse._SubParsersAction) -> None:
    design = commands.add_parser("design", help="choose input values for your own simulator")
    design.add_argument("distributions", type=Read, metavar="FILE", help="the inputs' distributions, in TOML")
    design.add_argument("--runs", type=int, required=True, metavar="N", help="the number of design points, at most")
    design.add_argument("--method", choices=METHODS, default="lhs", help="(lhs: Latin hypercube)")
    design.add_argument("--replicates", type=int, default=1, metavar="N", help="runs at each point (1)")
    add_seed_and_out(design)
    design.set_defaults(run=write_design)
    _register_run(commands)
    commands.add_parser("worker").set_defaults(run=serve)  # how a frozen application starts its child processes
    commands.add_parser("helper").set_defaults(run=help_parent)


def _register_run(commands: argparse._SubParsersAction) -> None:
    run = commands.add_parser(
        "run",
        help="run your own program on each row of a design",
        usage="%(prog)s DESIGN (--out PATH | --try) [options] -- PROGRAM [ARGUMENT ...]",
        description="Give the same command again to resume after an interruption.",
    )
    run.add_argument("design", type=Read, metavar="DESIGN", help="a table with a row per run and a column per input")
    run.add_argument(
        "arguments",
        type=Argument,
        nargs="+",
        metavar="PROGRAM",
        help="and its arguments, where {name} or {name:10.4E} is an input's value, {seed} and {run} are the run's own, "
        "{inputs} is a JSON file of them all, and {here} is the current folder",
    )
    add_seed_and_out(run, required=False)
    run.add_argument("--try", dest="is_trial", action="store_true", help="make only the first run, and show all of it")
    run.add_argument("--template", type=Read, action="append", default=[], metavar="FILE", help="an input to fill in")

    outputs = run.add_argument_group(
        "outputs (NAME may be NAME@FILE; NAME#3 for the third word; NAME#3/1 for a series)"
    )
    for flag, metavar, meaning in (
        ("--after", "NAME=LABEL", "the number after the label's last occurrence"),
        ("--match", "NAME=REGEX", "the pattern's group, in its last match"),
        ("--output", "NAME", "an output that the program names itself (default: all, unless any is read as above)"),
    ):
        outputs.add_argument(flag, action="append", default=[], metavar=metavar, help=meaning)
    outputs.add_argument("--output-file", default="", metavar="NAME", help="where they are, if they are not printed")
    outputs.add_argument("--fail-on", default="", metavar="TEXT", help="a run that writes this has failed")

    how = run.add_argument_group("running")
    how.add_argument("--timeout", type=float, metavar="SECONDS", help="stop a run that takes longer")
    how.add_argument("--workers", type=int, metavar="N", help="runs at once (one per core)")
    how.add_argument("--cluster", default="", metavar="ADDRESS", help="of a Dask scheduler to run on")
    how.add_argument("--journal", type=Folder, metavar="FOLDER", help="where finished runs are kept (PATH.journal)")
    how.add_argument("--retry-failed", action="store_true", help="make the journal's failed runs again")

    until = run.add_argument_group("running until resolved")
    until.add_argument("--budget", type=int, metavar="N", help="add batches until settled, up to this many runs in all")
    until.add_argument("--limit", metavar="CONDITION", help="settle its chance (default: settle the verdicts)")
    until.add_argument("--precision", type=float, metavar="SHARE", help="wanted of that chance (0.2)")
    until.add_argument("--distributions", type=Read, metavar="FILE", help="those that the design was drawn from")
    until.add_argument("--settings", type=Read, metavar="FILE", help="of the analyses, as TOML")
    until.add_argument("--project", type=Updated, metavar="PATH", help="add the last analysis to this project")
    run.set_defaults(run=run_program)


def write_design(options: argparse.Namespace) -> None:
    from engine.inputs.declared import read_declared
    from engine.inputs.design import make_design

    declared = read_declared(Path(options.distributions))
    write_runs(make_design(declared, options.runs, options.method, options.replicates, options.seed), options.out)


def run_program(options: argparse.Namespace) -> int:
    from engine.simulators.external.driver import run_design
    from engine.simulators.external.execution import Execution
    from engine.simulators.external.plan import read_design
    from engine.simulators.external.trial import trying

    if not (options.out or options.is_trial):
        raise InputError("Give --out for the table of runs, or --try to make one run and look at it.")
    unused = [
        n for n in ("limit", "precision", "distributions", "settings", "project") if getattr(options, n) is not None
    ]
    if unused and options.budget is None:
        raise InputError(f"--{unused[0]} goes with --budget.")
    execution = Execution.checked({name: getattr(options, name) for name in Execution.model_fields}, "Options")
    command, design = _command(options), read_design(options.design)
    if options.is_trial:
        print(_shown(trial := follow(trying(design, command, execution, options.seed))))
        return int(bool(trial.failure))
    journal = Path(options.journal or f"{options.design if options.out == '-' else options.out}.journal")
    if options.budget is not None:
        _resolve(options, design, command, journal, execution)
    else:
        _report(completed := follow(run_design(design, command, journal, execution, options.seed)), journal)
        write_runs(completed.table, options.out)
    return 0


def serve(options: argparse.Namespace) -> None:
    from engine.simulators.external import worker

    worker.serve()


def help_parent(options: argparse.Namespace) -> None:
    from engine.spreading import helper

    helper.serve()


def _command(options: argparse.Namespace) -> Command:
    from engine.simulators.external.command import Command
    from engine.simulators.external.reading import Reading

    readings = []
    for flag, text in ((each, given) for each in ("after", "match") for given in getattr(options, each)):
        try:
            readings.append(Reading.parse(text, is_pattern=flag == "match"))
        except ValueError as error:
            raise InputError(f"--{flag} {text!r}: {error}.") from error
    named = {"templates": options.template, "outputs": options.output, "readings": readings}
    same = {name: getattr(options, name) for name in ("arguments", "output_file", "fail_on")}
    return Command.checked(named | same, "Options")


def _shown(trial: TrialRun) -> str:
    def part(title: str, text: str) -> str:
        lines = [printable(line.expandtabs()) for line in text.rstrip().splitlines()]
        if (skipped := len(lines) - LINES_SHOWN) > 0:
            lines[LINES_SHOWN // 2 : -LINES_SHOWN // 2] = [f"[{skipped:,} more lines]"]
        return "\n".join([f"===== {printable(title)}", *lines, ""])

    texts = {"Command": " ".join(trial.arguments)} | {f"{name}, filled in": text for name, text in trial.decks.items()}
    texts |= {"Printed": trial.printed, "Printed as errors": trial.errors} | trial.read_files
    values = aligned([(name, number_text(value)) for name, value in trial.outputs.items()])
    texts |= {"Other files written": "\n".join(trial.files.keys() - trial.read_files.keys())}
    texts |= {"Warnings": "\n".join(each.text for each in trial.diagnostics)}
    texts |= {"Read": f"Nothing: the run {trial.failure}." if trial.failure else values}
    return "\n".join(part(title, text) for title, text in texts.items() if text.strip())


def _resolve(options: argparse.Namespace, design: Table, command: Command, journal: Path, execution: Execution) -> None:
    from functools import partial

    from engine.files import read_toml
    from engine.inputs.declared import read_declared
    from engine.planning.goal import Goal
    from engine.planning.resolving import resolving
    from engine.study import Settings
    from guiapp.cli.analyze import deliver, described
    from guiapp.project import save

    goal = Goal.checked({n: value for n in Goal.model_fields if (value := getattr(options, n)) is not None}, "Options")
    settings = Settings(seed=options.seed).changed(read_toml(options.settings) if options.settings else {})
    if options.distributions:
        settings = settings.changed({"distributions": read_declared(Path(options.distributions))})
    resolved = follow(resolving(design, command, journal, goal, settings, execution))
    analysis, told = resolved.analysis, sys.stderr if options.out == "-" else sys.stdout
    summary = "\n\n".join([*described(analysis.result, analysis.study.settings), printable(resolved.text)])
    saving = [partial(save, analysis, options.project)] if options.project else []
    deliver([partial(write_runs, analysis.study.table, options.out), *saving, partial(print, summary, file=told)])


def _report(completed: Completed, journal: Path) -> None:
    runs, failed, listing = completed.table.runs, len(completed.failures), journal / "failures.txt"
    print(f"{runs:,} runs, {failed:,} failed; {completed.resumed:,} were already in the journal.", file=sys.stderr)
    if failed:
        reasons = map(printable, completed.reasons(FAILURES_SHOWN))
        print(*reasons, f"Every failure is listed in {listing}.", sep="\n", file=sys.stderr)
    if not completed.table.with_role("output"):
        raise InputError(
            f"Every run failed. Look in {journal / 'runs'}, correct the cause, and run again with --retry-failed."
        )
