"""Running a design with the project's command. Each design has a journal, so running it again resumes it."""

import time
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.jobs import Job
from engine.runs.table import Table
from engine.runs.wording import counted
from engine.runs.writing import write_csv
from engine.simulators.external.driver import Completed, run_design
from engine.simulators.external.plan import Plan
from guiapp.project.setups import OwnSimulator

JOURNALS = "stochsense-runs"
RESUMABLE = "The finished runs are kept: running the same design again makes only the rest."
_FAILURES_SHOWN = 3


def journal_of(own: OwnSimulator, design: Table) -> Path:
    if own.command is None:
        raise InputError("Give the command that starts your program.")
    if not (folder := Path(own.command.folder).absolute()).is_dir():
        raise InputError(f"The starting folder {folder} does not exist. Choose the folder of your program.")
    return folder / JOURNALS / Plan(design, 0).fingerprint[:12]


def running(own: OwnSimulator, design: Table, afresh: bool = False) -> Job[Completed]:
    """The results are also left in the journal's folder. Starting `afresh` sets an earlier journal aside."""
    journal = journal_of(own, design)
    assert own.command
    if afresh and journal.exists():
        try:
            journal.rename(f"{journal}-until-{time.strftime('%Y%m%d-%H%M%S')}")
        except OSError as error:
            raise InputError(f"Cannot set {journal} aside: {error.strerror}. Move or delete it.") from error
    completed = yield from run_design(design, own.command, journal, own.execution)
    if len(completed.failures) == design.runs:
        raise InputError(f"Every run failed. {failures_of(completed)}\nEach run's files are in {journal / 'runs'}.")
    write_csv(completed.table, journal / "runs.csv")
    kept = f"The runs and their files are also in {journal}."
    return replace(completed, table=replace(completed.table, warnings=(*completed.table.warnings, kept)))


def failures_of(completed: Completed) -> str:
    reasons = [f"Run {row} {reason[:200]}" for row, reason in list(completed.failures.items())[:_FAILURES_SHOWN]]
    return "".join(f"\n{reason}" for reason in reasons)


def outcome_of(completed: Completed) -> str:
    resumed = f", {completed.resumed:,} of them made earlier" * bool(completed.resumed)
    failed = f"{len(completed.failures):,} failed" if completed.failures else "none failed"
    summary = f"{counted(completed.table.runs, 'run')} are in the project{resumed}; {failed}."
    return " ".join([summary, *completed.table.warnings]) + failures_of(completed)
