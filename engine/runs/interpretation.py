"""From rows as they were read to runs with kinds, roles and failures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.jobs import Job, Progress, finish
from engine.runs.failures import failure_warning, list_failures, sentinel_rows
from engine.runs.files.labels import NOT_APPLICABLE
from engine.runs.files.times import DATE_UNIT
from engine.runs.gaps import deciding
from engine.runs.kinds import is_constant, is_only_rounding, recoded, with_kind
from engine.runs.labelling import by_heading, labelled
from engine.runs.options import ImportOptions
from engine.runs.relations import relation_warnings
from engine.runs.roles.proposal import CHOSEN, propose
from engine.runs.rows.agents import without_agents
from engine.runs.rows.groups import Rows
from engine.runs.rows.long import widened
from engine.runs.rows.steps import TimeSteps, find_steps
from engine.runs.table import Column, Raw, Table
from engine.wording import counted, listed, numbered, quoted

_KEPT = {
    "last": "its last value",
    "mean": "its mean over the steps",
    "maximum": "its maximum over the steps",
    "series": "a series, with a column per step",
}


def interpret(table: Table | Raw, options: ImportOptions) -> Table:
    """Apply roles, kinds, step reduction and failure values to rows already read. Needs no files."""
    return finish(interpreting(table, options))


def interpreting(table: Table | Raw, options: ImportOptions) -> Job[Table]:
    """`interpret` as a job. Options about columns that the table lacks are passed over."""
    raw = table if isinstance(table, Raw) else raw_of(table)
    yield Progress("Looking for time steps")
    rows, options = Rows.of(raw), by_heading(options)
    rows = rows if options.as_is else without_agents(widened(rows, options), options)
    steps, rounded = find_steps(rows, options), []
    columns: list[Column] = []
    for column in rows.columns:
        yield Progress("Finding the kinds of the columns", len(columns) / len(rows.columns))
        stated, column = column.kind if column.kind == "discrete" else None, steps.last(column) if steps else column
        if not (options.as_is or column.levels or column.unit == DATE_UNIT) and is_only_rounding(column.values):
            column = _evened_out(column)
            rounded.append(column.name)
        columns.append(with_kind(column, options.kinds.get(column.name, stated)))
    yield Progress("Proposing roles")
    columns = propose(columns, raw.sources, options.roles)

    yield Progress("Looking for failed runs")
    runs, columns = len(columns[0].values), [_without_na(c) if c.role == "output" else c for c in columns]
    sentinels = sentinel_rows([column for column in columns if column.role == "output"], options.failure_values)
    marked = np.concatenate([np.empty(0, int), *sentinels.values()])
    columns = [_without(column, marked, options) if column.role == "output" else column for column in columns]
    failures = list_failures([column for column in columns if column.role == "output"], sentinels, runs)
    if steps and options.steps != "last":
        columns = _over_steps(columns, rows, steps, marked, options)
    columns = labelled([_settled(column) for column in columns], options.labels)

    yield Progress("Comparing the inputs")
    table = Table(tuple(columns), raw.sources, (), failures, steps.column.name if steps else None, options, raw)
    return replace(table, diagnostics=(*raw.diagnostics, *rows.diagnostics, *_warnings(table, rows, rounded)))


def raw_of(table: Table) -> Raw:
    """Get a table's rows as they were read. One that was built in code has declared its roles."""
    if table.raw:
        return table.raw
    columns = tuple(replace(column, reason=column.reason or "the simulator declares it") for column in table.columns)
    return Raw(columns, table.sources, table.diagnostics)


def _evened_out(column: Column) -> Column:
    known = np.isfinite(column.values)
    return replace(column, values=np.where(known, float(f"{np.median(column.values[known]):.12g}"), column.values))


def _without_na(output: Column) -> Column:
    """Take NA for no value: unlike an input's, an output's is no label."""
    if not any(map(NOT_APPLICABLE.fullmatch, output.levels)):
        return output
    levels = tuple(level for level in output.levels if not NOT_APPLICABLE.fullmatch(level) or level == "Na")
    return recoded(output, levels)


def _without(output: Column, failed: Array, options: ImportOptions) -> Column:
    if not len(failed):
        return output
    values = output.values.copy()
    values[failed] = np.nan
    return with_kind(replace(output, values=values), options.kinds.get(output.name))


def _over_steps(
    columns: Sequence[Column], rows: Rows, steps: TimeSteps, failed: Array, options: ImportOptions
) -> list[Column]:
    """Replace the last value of each output that changes over time by what the user prefers."""
    changing = [
        history
        for column, history in zip(columns, rows.columns, strict=True)
        if column.role == "output" and column.kind != "category" and steps.varies(history)
    ]
    if options.steps in ("mean", "maximum"):
        parts = {history.name: {history.name: steps.summary(history.values, options.steps)} for history in changing}
    else:
        parts = steps.series(changing)
    result = []
    for column in columns:
        for name, values in parts.get(column.name, {}).items():
            values[failed] = np.nan
            part = replace(column, name=name, values=values, role=options.roles.get(name, "output"))
            result.append(with_kind(part, options.kinds.get(name)))
        if column.name not in parts:
            result.append(column)
    return result


def _settled(column: Column) -> Column:
    proposed = column.role == "output" and column.reason != CHOSEN
    if proposed and is_constant(column.values) and np.isfinite(column.values).any():
        return replace(column, role="constant", reason="it is an output with one value", unclear=False)
    return column


def _warnings(table: Table, rows: Rows, rounded: list[str]) -> Iterator[Diagnostic]:
    if all(column.kind == "category" for column in table.columns):
        text = "No column holds numbers. Check the separator, the decimal mark and the header line."
        yield warning("no_numbers", text, "separator", "decimal", "header_line")
    if table.step_column:
        text = (
            f"The {len(rows.batches):,} rows are the time steps of {counted(table.runs, 'run')}. "
            f"Each output is {_KEPT[table.options.steps]}, which can be changed."
        )
        yield warning("time_steps", text, "steps")
    if rounded:
        text = f"The values of {listed(rounded)} differ only by rounding, so they were taken to be constant."
        yield warning("only_rounding", text, "as_is")
    for failure in table.failures:
        text = f"{counted(len(failure.runs), 'run')} {failure.reason}: {numbered('run', failure.runs)}."
        yield warning("failed_runs", text)
    inputs = table.with_role("input")
    yield from failure_warning(table.failed, inputs) + relation_warnings(inputs)
    lacking = [column for column in inputs if not np.isfinite(column.values).all()]
    if incomplete := [column.name for column in lacking if table.options.as_is or not deciding(column, inputs)]:
        text = f"Some runs have no finite value of {listed(incomplete)}, and will be left out."
        yield warning("incomplete_inputs", text)
    for column in (column for column in table.columns if column.unclear):
        text = f"{quoted(column.name)} may be an input or an output: {column.reason}. Choose its role."
        yield warning("unclear_role", text, "input", "output")
