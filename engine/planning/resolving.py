"""Runs, an analysis and a proposed batch in turn, until the answer is settled or the budget is spent."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.analysis import Analysis, analysing
from engine.errors import InputError
from engine.jobs import Job, headed
from engine.planning.batch import proposing
from engine.planning.goal import Goal
from engine.planning.needs import Need, need_for_limit, need_for_verdicts
from engine.runs.interpretation import interpreting
from engine.runs.limits import FEWEST_RUNS
from engine.runs.options import ImportOptions
from engine.runs.reading import appending_table
from engine.runs.table import Column, Table
from engine.runs.writing import writing_csv
from engine.settling import settled
from engine.simulators.external.command import Command
from engine.simulators.external.driver import run_design
from engine.simulators.external.execution import Execution
from engine.simulators.external.function import UserFunction
from engine.simulators.external.plan import read_design
from engine.study import Settings, Study
from engine.wording import counted, listed

_LEAST_SHARE = 0.2  # of the runs so far: a smaller batch would not pay for its analysis


@dataclass(frozen=True)
class Resolved:
    """The last analysis, whose study holds every run; whether it met the goal; and a sentence on how it ended."""

    analysis: Analysis
    is_settled: bool
    text: str


def resolving(
    design: Table,
    simulator: Command | UserFunction,
    journal: str | Path,
    goal: Goal,
    settings: Settings | None = None,
    execution: Execution | None = None,
) -> Job[Resolved]:
    """Run a design and then further batches, each where the model is least sure. Doing the same again resumes.

    Parameters
    ----------
    design, simulator, journal, execution
        As for `run_design`. The journal also keeps each batch.
    goal
        The budget, and what is to be settled.
    settings
        Those of each analysis. Declare the inputs' distributions, since further batches say nothing of them.

    Returns
    -------
    Job[Resolved]
        A job that ends in the last `analysis`, and whether it `is_settled`.
    """
    settings, budget = _checked(design, goal, settings or Settings())
    first = yield from run_design(design, simulator, journal, execution, settings.seed)
    table = yield from interpreting(first.table, ImportOptions())
    number = 1
    while True:
        file = Path(journal, f"batch-{(number := number + 1)}.csv")
        if not file.exists():
            analysis = yield from headed(f"After {table.runs:,} runs", analysing(settled(Study(table, settings))))
            need = (
                (yield from need_for_limit(analysis, None, goal.precision))
                if goal.limit
                else need_for_verdicts(analysis)
            )
            if not need.runs or table.runs >= budget:
                return _ending(analysis, need, goal)
            size = min(max(need.runs, round(_LEAST_SHARE * table.runs)), table.runs, budget - table.runs)
            limit = analysis.study.settings.questions.limits[0] if goal.limit else None
            yield from writing_csv((yield from proposing(analysis, size, seed=settings.seed, limit=limit)), file)
        making = run_design(read_design(file), simulator, file.with_suffix(""), execution, stops_early=False)
        more = (yield from headed(f"Batch {number}", making)).table
        table = yield from appending_table(table, with_outputs_of(table, more), f"Batch {number}")


def with_outputs_of(table: Table, more: Table) -> Table:
    """Give further runs an empty column for each output that none of them gave, as when they all failed."""
    lacking = (column for column in table.with_role("output") if (column.heading or column.name) not in more)
    empty = (Column(column.heading or column.name, np.full(more.runs, np.nan), "output") for column in lacking)
    return replace(more, columns=(*more.columns, *empty))


def _checked(design: Table, goal: Goal, settings: Settings) -> tuple[Settings, int]:
    if settings.is_direct:
        raise InputError("Further batches are chosen by a model, and the direct route fits none.", "model")
    if not goal.budget or not FEWEST_RUNS <= design.runs <= goal.budget:
        raise InputError(f"The first design needs at least {FEWEST_RUNS} runs, and the budget must cover them.")
    limits = dict.fromkeys([goal.limit] * bool(goal.limit) + list(settings.questions.limits))
    return settings.changed({"questions": {"limits": list(limits)}}), goal.budget


def _ending(analysis: Analysis, need: Need, goal: Goal) -> Resolved:
    runs = counted(analysis.study.table.runs, "run")
    if need.runs:
        return Resolved(analysis, False, f"The budget is spent, after {runs}. {need.text}")
    outputs = () if goal.limit else analysis.result.outputs
    if unresolved := {each.name: 0 for output in outputs for each in output.inputs if each.verdict == "unresolved"}:
        return Resolved(analysis, False, f"Stopped after {runs}: more would not settle {listed(unresolved)}.")
    return Resolved(
        analysis, True, f"Settled after {runs}. {need.text if goal.limit else 'Every input has its verdict.'}"
    )
