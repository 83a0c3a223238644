"""One run, made to be looked at."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from engine.diagnostics import Diagnostic
from engine.jobs import Job
from engine.runs.table import Table
from engine.simulators.external.command import Command
from engine.simulators.external.driver import run_design
from engine.simulators.external.execution import Execution
from engine.simulators.external.journal import Journal
from engine.simulators.external.plan import RunPlan
from engine.simulators.external.program import INPUTS_FILE, STDERR_FILE, STDOUT_FILE, tail

_MOST_FILES = 30


@dataclass(frozen=True)
class TrialRun:
    """What went into one run, and what came out. Of a long text, only the last megabyte is kept."""

    arguments: tuple[str, ...]
    decks: dict[str, str]  # filled in, by name
    printed: str
    errors: str
    files: dict[str, str]  # the text files that the program wrote
    read_files: dict[str, str]  # those of them that outputs are read from
    outputs: dict[str, float]
    failure: str
    diagnostics: tuple[Diagnostic, ...]  # about the whole design


def trying(design: Table, command: Command, execution: Execution | None = None, seed: int = 0) -> Job[TrialRun]:
    """Make a design's first run on this computer, in a temporary folder.

    Parameters
    ----------
    design
        All of it is checked against the command's fields.
    command, execution, seed
        As for `run_design`.

    Returns
    -------
    Job[TrialRun]
        A job that ends in the `decks` as they were filled, the `printed` text, and the `outputs` or the `failure`.
    """
    plan, timeout = RunPlan(design, seed), execution.timeout if execution else None
    program, _, diagnostics = command.prepare(plan.columns)
    first = Table(tuple(replace(column, values=column.values[:1]) for column in plan.columns))
    with tempfile.TemporaryDirectory(prefix="stochsense-", ignore_cleanup_errors=True) as scratch:
        completed = yield from run_design(first, command, scratch, Execution(timeout=timeout))
        folder = Journal(Path(scratch)).run_folder(1)
        paths = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != INPUTS_FILE)
        paths.sort(key=lambda path: path.name not in (STDOUT_FILE, STDERR_FILE, *program.templates))
        texts = {path.relative_to(folder).as_posix(): tail(path) for path in paths[:_MOST_FILES]}
    arguments, decks = program.filled(plan.run(1), folder)
    printed, errors = texts.pop(STDOUT_FILE, ""), texts.pop(STDERR_FILE, "")
    files = {name: text for name, text in texts.items() if text.strip() and "\0" not in text and name not in decks}
    outputs = {column.name: float(column.values[0]) for column in completed.table.with_role("output")}
    read = {name: files[name] for name in (command.output_file, *(r.file for r in command.readings)) if name in files}
    failure = completed.failures.get(1, "")
    return TrialRun(tuple(arguments), decks, printed, errors, files, read, outputs, failure, diagnostics)
