"""Which runs and columns of a table to analyse."""

from collections.abc import Sequence
from dataclasses import replace

from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.jobs import Job, Progress, finish
from engine.record import Record
from engine.runs.failures import FAILURE
from engine.runs.formulas import evaluate, meeting
from engine.runs.interpretation import interpreting
from engine.runs.kinds import with_kind
from engine.runs.limits import INPUTS, OUTPUTS
from engine.runs.options import Label, Role
from engine.runs.roles.main_output import LAST, guess_told
from engine.runs.rows.steps import series_of
from engine.runs.sample import Sample, sharing
from engine.runs.screening import Screen
from engine.runs.table import Column, Table
from engine.wording import counted, listed, quoted

__all__ = ["FAILURE", "Derived", "Selection", "arrange", "select", "selecting"]


class Derived(Record):
    """An output computed from other columns, such as `a - b` or `` `peak drift` > 0.02 ``."""

    name: str
    expression: str


class Selection(Record):
    """Which columns and runs of a table to analyse.

    Attributes
    ----------
    outputs, inputs
        Names. Left empty, they are the columns proposed for those roles. An output may also be a time series, a derived
        output, or "failed", which says whether each run failed.
    derived
        Columns computed from others. They are outputs.
    filters
        Conditions, such as ``a > 0``, that a run must all meet.
    """

    outputs: tuple[str, ...] = ()  # columns, series, derived outputs, or FAILURE
    inputs: tuple[str, ...] = ()
    derived: tuple[Derived, ...] = ()
    filters: tuple[str, ...] = ()  # conditions that a run must all meet


def select(table: Table, selection: Selection) -> list[Sample]:
    """Pick out the runs that can be used for each output.

    Parameters
    ----------
    table
        All the runs.
    selection
        The outputs, inputs and filters.

    Returns
    -------
    list[Sample]
        One sample per output, and one per time step of a series.

    Raises
    ------
    InputError
        If the roles are unclear, or an output that was named has no usable sample.
    """
    return finish(selecting(table, selection))


def selecting(table: Table, selection: Selection) -> Job[list[Sample]]:
    """`select` as a job."""
    table = yield from _arranging(table, selection)
    outputs = _named(table, selection.outputs) or [c for c in table.with_role("output") if len(c.levels) <= 2]
    inputs = _inputs(table, selection, outputs)
    OUTPUTS.check(len(outputs), "The selection")
    screen = Screen(table, inputs, {formula: meeting(formula, table) for formula in selection.filters})

    samples: list[Sample] = []
    skipped: dict[str, InputError] = {}
    for index, output in enumerate(outputs):
        yield Progress("Selecting runs", index / len(outputs))
        try:
            samples.append(screen.sample(output))
        except InputError as error:
            skipped[output.name] = error
    for name in selection.outputs:  # a series may have unusable steps, but not only those
        if all(column.name in skipped for column in _named(table, [name])):
            raise skipped[_named(table, [name])[-1].name]
    if not samples:
        raise skipped[outputs[-1].name]
    if not selection.outputs:
        samples = [_told(sample, *guess_told(sample.output)) for sample in samples]
    if skipped:
        told = warning("skipped_outputs", f"Skipped {listed(skipped)}: constant, or with too few usable runs.")
        samples[0] = _told(samples[0], told)
    return samples


def _told(sample: Sample, *more: Diagnostic) -> Sample:
    return sharing(replace(sample, diagnostics=(*sample.diagnostics, *more)), sample.design) if more else sample


def arrange(table: Table, selection: Selection) -> Table:
    """The table as the selection sees it: named columns in their roles, then derived outputs and FAILURE as columns."""
    return finish(_arranging(table, selection))


def _arranging(table: Table, selection: Selection) -> Job[Table]:
    computed = {FAILURE, *(derived.name for derived in selection.derived)} - set(table.names)
    outputs = [_key(table, name) for name in selection.outputs if name not in computed]
    inputs = [_key(table, name) for name in selection.inputs if name not in computed]
    if both := [quoted(name) for name in selection.inputs if name in computed or _key(table, name) in outputs]:
        raise InputError(f"{listed(both)} cannot be both an input and an output. Choose one role.")
    roles: dict[str, Role] = {**dict.fromkeys(inputs, "input"), **dict.fromkeys(outputs, "output")}
    if any(column.role != role or column.unclear for name, role in roles.items() for column in _named(table, [name])):
        options = table.options.model_copy(update={"roles": table.options.roles | roles})
        table = yield from interpreting(table, options)

    if FAILURE in computed:
        role: Role = "output" if FAILURE in selection.outputs else "ignored"
        failure = Column(FAILURE, table.failed.astype(float), role, "discrete", reason="it says whether the run failed")
        table = replace(table, columns=(*table.columns, failure))
    for derived in selection.derived:
        if derived.name in table or not derived.name.strip():
            raise InputError(f"A derived output cannot be named {quoted(derived.name)}. Give it a name of its own.")
        column = Column(derived.name, evaluate(derived.expression, table), "output", reason=f"= {derived.expression}")
        label = table.options.labels.get(derived.name, Label())
        column = replace(with_kind(column), unit=label.unit, description=label.description)
        table = replace(table, columns=(*table.columns, column))
    return table


def _key(table: Table, name: str) -> str:
    """The exact name of the column or series that the user means."""
    return name if name not in table and _steps_of(table, name) else table[name].name


def _steps_of(table: Table, name: str) -> list[Column]:
    steps = {c: series[1] for c in table.columns if (series := series_of(c.name)) and series[0] == name}
    return sorted(steps, key=steps.__getitem__)


def _named(table: Table, names: Sequence[str]) -> list[Column]:
    groups = ([table[name]] if name in table else _steps_of(table, name) or [table[name]] for name in names)
    return list(dict.fromkeys(column for group in groups for column in group))


def _inputs(table: Table, selection: Selection, outputs: list[Column]) -> list[Column]:
    """Find the inputs to analyse, in the table's order."""
    named = set(_named(table, selection.inputs))
    inputs = [column for column in table.columns if (column in named if named else column.role == "input")]
    if not outputs:
        constant = [quoted(column.name) for column in table.with_role("constant")]
        cause = f"; {listed(constant)} never change{'s' * (len(constant) == 1)}" if constant else ""
        raise InputError(f"No column looks like an output that varies{cause}. Name one.", "output")
    if not named and (unclear := [column for column in table.columns if column.unclear]):
        is_main = unclear[0].reason.startswith(LAST)
        raise InputError(
            f"It is unclear whether {quoted(unclear[0].name)} is an input or an output: {unclear[0].reason}. "
            f"Name the {'output' if is_main else 'inputs'}, or choose its role.",
            "input",
            "output",
            "ignore",
        )
    if not inputs:
        raise InputError(
            f"No column looks like an input among the {counted(table.runs, 'run')}. Name the inputs, "
            "or add the file that holds them.",
            "input",
        )
    INPUTS.check(len(inputs), "The selection")
    return inputs
