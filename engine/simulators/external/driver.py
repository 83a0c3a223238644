"""Running a whole design, and resuming one."""

import tempfile
from collections import defaultdict
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cloudpickle

from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.jobs import Job, Progress, cores
from engine.runs.table import Table
from engine.simulators.external.collecting import compared, output_columns
from engine.simulators.external.command import Command
from engine.simulators.external.execution import Execution
from engine.simulators.external.executors import Venue, dask_cluster, this_computer
from engine.simulators.external.function import Function, UserFunction, fingerprint
from engine.simulators.external.journal import Journal
from engine.simulators.external.plan import RunPlan, value_of
from engine.simulators.external.run import Call, Outcome
from engine.simulators.external.worker import Assignment
from engine.wording import numbered

_FIRST_RUNS, _LONGEST_REASON = 5, 200


@dataclass(frozen=True)
class Completed:
    """The design with its outputs, which are missing for a failed run."""

    table: Table
    failures: dict[int, str]  # the reason, by row counted from 1
    resumed: int  # runs that were already in the journal

    def reasons(self, most: int) -> list[str]:
        """Word the commonest reasons for failure, each with its runs."""
        label, runs = value_of(self.table["run"]), defaultdict(list)
        for row, reason in self.failures.items():
            runs[reason[:_LONGEST_REASON]].append(label(row))
        commonest = sorted(runs, key=lambda reason: -len(runs[reason]))[:most]
        return [f"{numbered('Run', runs[reason])} {reason}" for reason in commonest]


def run_design(
    design: Table,
    simulator: Command | UserFunction,
    journal: str | Path | None = None,
    execution: Execution | None = None,
    seed: int = 0,
    stops_early: bool = True,
) -> Job[Completed]:
    """Make every run of a design that the journal does not hold yet. Closing the job stops the runs under way.

    Parameters
    ----------
    design
        The inputs of each run, as from `make_design`.
    simulator
        A `Command`, or a function of the inputs by name and a seed.
    journal
        A folder that keeps each finished run. Without one, nothing is kept to resume from.
    execution
        The time-out, the number of workers, and where they run.
    seed
        Used only if the design has no `seed` column.
    stops_early
        Whether to raise InputError if the first five runs all fail. Resuming then makes the rest.

    Returns
    -------
    Job[Completed]
        A job that ends in the `table` of the design with its outputs, and the `failures` with their reasons.
    """
    execution, plan = execution or Execution(), RunPlan(design, seed)
    call, identity, warnings = _prepare(simulator, plan)
    with ExitStack() as stack:
        folder = journal or stack.enter_context(tempfile.TemporaryDirectory(prefix="stochsense-"))
        book = Journal(Path(folder).absolute())
        book.begin(plan.fingerprint)
        outcomes = yield from _recall(book, plan, identity, execution.retry_failed)
        resumed = len(outcomes)
        if resumed < len(plan.rows):
            assignment = Assignment(_pickled(call), identity, execution.timeout, book)
            venue = stack.enter_context(
                dask_cluster(assignment, execution.cluster, execution.workers)
                if execution.cluster
                else this_computer(assignment, execution.workers or cores())
            )
            for progress in _make_the_rest(plan, venue, book, outcomes):
                if stops_early and not resumed:
                    _stop_if_hopeless(plan, book, outcomes, kept=bool(journal))
                yield progress
        outcomes, left_out = compared(outcomes)
        book.list_failures(_failure_lines(plan, outcomes))
    if earlier := sum(outcome.simulator != identity for outcome in outcomes.values()):
        text = f"{earlier:,} runs were made before the simulator or its command was changed."
        warnings += (warning("simulator_changed", text),)
    failures = {row: outcomes[row].failure for row in plan.rows if outcomes[row].failure}
    columns = *plan.columns, *plan.marks, *(yield from output_columns(outcomes))
    return Completed(Table(columns, diagnostics=(*warnings, *left_out)), failures, resumed)


def _failure_lines(plan: RunPlan, outcomes: dict[int, Outcome]) -> list[str]:
    failed = ((plan.run(row).label, row) for row in sorted(outcomes) if outcomes[row].failure)
    return [f"Run {label}{f' (row {row})' * (label != row)} {outcomes[row].failure}" for label, row in failed]


def _stop_if_hopeless(plan: RunPlan, journal: Journal, outcomes: dict[int, Outcome], kept: bool) -> None:
    """Stop if the first runs have all failed, and none has succeeded."""
    have_failed = all(row in outcomes and outcomes[row].failure for row in range(1, _FIRST_RUNS + 1))
    if have_failed and all(outcome.failure for outcome in outcomes.values()):
        journal.list_failures(lines := _failure_lines(plan, outcomes))
        files = f" Its files are in {journal.run_folder(1)}. To make the rest all the same, run again." * kept
        raise InputError(f"Stopped, since the first five runs all failed. {lines[0].rstrip('.')}.{files}")


def _prepare(simulator: Command | UserFunction, plan: RunPlan) -> tuple[Call, str, tuple[Diagnostic, ...]]:
    if isinstance(simulator, Command):
        return simulator.prepare(plan.columns)
    if not callable(simulator):
        raise InputError("The simulator must be a Command, or a function of the inputs and a seed.")
    return Function(simulator), fingerprint(simulator), ()


def _pickled(call: Call) -> bytes:
    try:
        return cloudpickle.dumps(call)
    except Exception as error:  # an object's own pickling code may raise anything
        raise InputError(
            f"The function cannot be sent to another process: {error}. Open files and connections inside it."
        ) from error


def _recall(journal: Journal, plan: RunPlan, simulator: str, retry_failed: bool) -> Job[dict[int, Outcome]]:
    """The outcomes that still stand. A failure does not, once the simulator has changed."""
    outcomes = {}
    for row in plan.rows:
        if row % 1000 == 0:
            yield Progress("Reading the journal")
        if outcome := journal.outcome(row):
            outcomes[row] = outcome
    if not retry_failed and any(old.simulator != simulator and not old.failure for old in outcomes.values()):
        raise InputError(
            f"{journal.folder} holds runs made before the simulator or its command was changed. Start afresh with "
            "a new journal, or retry the failed runs to keep the successful ones.",
            "journal",
            "retry_failed",
        )
    for row, outcome in (compared(outcomes)[0] if retry_failed else dict(outcomes)).items():
        if outcome.failure and (retry_failed or outcome.simulator != simulator):
            journal.forget(row)
            del outcomes[row]
    return outcomes


def _make_the_rest(plan: RunPlan, venue: Venue, journal: Journal, outcomes: dict[int, Outcome]) -> Job[None]:
    waiting = iter([row for row in plan.rows if row not in outcomes])
    running: dict[Future[Outcome | None], int] = {}
    total, failed = len(plan.rows), sum(bool(outcome.failure) for outcome in outcomes.values())
    while len(outcomes) < total:
        yield Progress(f"{len(outcomes):,} of {total:,} runs made, {failed:,} failed", len(outcomes) / total)
        for row in islice(waiting, min(100, venue.capacity - len(running))):
            running[venue.executor.submit(venue.task, plan.run(row))] = row
        for future in wait(running, 0.1, FIRST_COMPLETED).done:
            row = running.pop(future)
            outcome = outcomes[row] = _result(future, row)
            failed += bool(outcome.failure)
            if not journal.outcome(row):  # its worker died, or could not see the journal
                journal.record(row, outcome)


def _result(future: Future[Outcome | None], row: int) -> Outcome:
    try:
        if outcome := future.result():
            return outcome
        raise CancelledError
    except InputError:
        raise
    except Exception as error:  # a lost cluster, or no room for another process: not the simulator's failure
        raise InputError(f"Run {row} could not be carried out: {error!r}. Correct that, then resume.") from error
