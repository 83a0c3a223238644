"""Running a design with the project's command. Each design has a journal, so running it again resumes it."""

import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.diagnostics import texts, warning
from engine.errors import InputError
from engine.inputs.design import make_design
from engine.inputs.editing import restricted
from engine.jobs import Job
from engine.planning.resolving import resolving
from engine.runs.interpretation import interpreting
from engine.runs.options import ImportOptions
from engine.runs.table import Column, Table
from engine.runs.writing import writing_csv
from engine.simulators.external.command import Command
from engine.simulators.external.driver import run_design
from engine.simulators.external.plan import RunPlan
from engine.simulators.external.trial import TrialRun, trying
from engine.study import Settings, Study
from engine.wording import counted
from guiapp.project.setups import OwnSimulator

JOURNALS = "stochsense-runs"
RESUMABLE = "The finished runs are kept: running the same design again makes only the rest."
_REASONS_SHOWN = 4


class Made(NamedTuple):
    """New runs with their settings, what to say of them, and their analysis if they were run until resolved."""

    study: Study
    text: str
    analysis: Analysis | None = None


def design_of(own: OwnSimulator) -> Table:
    return make_design(own.inputs, own.design.runs, own.design.method, own.design.replicates, own.design.seed)


def testing(own: OwnSimulator) -> Job[TrialRun]:
    """Make one run; of the deck as it stands, if nothing varies yet."""
    design = design_of(own) if own.inputs.names else Table((Column("nothing", np.zeros(1)),))
    trial = yield from trying(design, _program(own), own.execution)
    return trial if own.inputs.names else replace(trial, diagnostics=())


def making(own: OwnSimulator, settings: Settings, afresh: bool) -> Job[Made]:
    """Run the simulator's own design, and further batches if it has a budget. `afresh` sets its journal aside."""
    journal = _journal_of(own, design := design_of(own))
    if afresh and journal.exists():
        try:
            journal.rename(f"{journal}-until-{time.strftime('%Y%m%d-%H%M%S')}")
        except OSError as error:
            raise InputError(f"Cannot set {journal} aside: {error.strerror}. Move or delete it.") from error
    if own.goal.budget:
        resolved = yield from resolving(design, _program(own), journal, own.goal, settings, own.execution)
        return Made(resolved.analysis.study, resolved.text, resolved.analysis)
    runs, text = yield from running(own, design, stops_early=True)
    table = yield from interpreting(runs, ImportOptions())
    declared = restricted(own.inputs, [each.name for each in table.with_role("input")])
    return Made(Study(table, settings.changed({"distributions": declared})), text)


def running(own: OwnSimulator, design: Table, stops_early: bool = False) -> Job[tuple[Table, str]]:
    """Run a design, and give the runs and what to say of them."""
    journal = _journal_of(own, design)
    completed = yield from run_design(design, _program(own), journal, own.execution, stops_early=stops_early)
    reasons = completed.reasons(_REASONS_SHOWN)
    if not completed.table.with_role("output"):
        raise InputError("\n".join([f"Every run failed. Each one's files are in {journal / 'runs'}.", *reasons]))
    yield from writing_csv(completed.table, journal / "runs.csv")
    diagnostics = (*(warning("failed_runs", reason) for reason in reasons), *completed.table.diagnostics)
    resumed = f", {completed.resumed:,} of them earlier" * bool(completed.resumed)
    failed = f"{len(completed.failures):,}" if completed.failures else "none"
    summary = (
        f"Made {counted(design.runs, 'run')}{resumed}; {failed} failed. They and their files are kept in {journal}."
    )
    return replace(completed.table, diagnostics=diagnostics), "\n".join([summary, *texts(diagnostics, "warning")])


def _program(own: OwnSimulator) -> Command:
    if own.program is None:
        raise InputError("Give the command that starts your program.")
    if not (folder := Path(own.program.folder).absolute()).is_dir():
        raise InputError(f"The starting folder {folder} does not exist. Choose the folder of your program.")
    return own.program


def _journal_of(own: OwnSimulator, design: Table) -> Path:
    return Path(_program(own).folder).absolute() / JOURNALS / RunPlan(design, 0).fingerprint[:12]
