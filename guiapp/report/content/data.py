"""The runs: where they came from, which were left out, and the distributions of their inputs."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.analysis import Analysis
from engine.estimates import Exclusion
from engine.exploring.fitted import sample_of
from engine.output import OutputResult
from engine.runs import table as runs
from engine.wording import listed
from guiapp.findings.numbers import Fixed, number
from guiapp.findings.origins import how_read
from guiapp.findings.table import Table
from guiapp.report.content.scope import MOST_ROWS, left_out
from guiapp.report.document import Block, Heading, bullets

ON_INPUTS = ("input_law", "input_dependence", "proposed_runs")  # the codes of notes on their distribution
_UNUSED = {"id": "Identifiers", "constant": "Constant", "ignored": "Ignored", "weight": "Weights"}


def section(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    yield sources_table(analysis.study.table)
    yield from bullets(list(facts(analysis)))
    if (table := labels_table(analysis, outputs)).rows:
        yield table
    if (table := exclusions_table(outputs, 8)).rows:
        yield table
    if not any(output.runs_excluded for output in analysis.result.outputs):
        yield "No run was left out."


def sources_table(table: runs.Table) -> Table:
    rows = []
    for source in table.sources:
        rows += [("Appended" if source.appended else "File", source.name), ("SHA-256", source.sha256)]
        is_file = source.encoding or source.sheet or source.format
        rows.append(("Read as", how_read(source)) if is_file else ("Rows", f"{source.rows:,}"))
    if not rows or table.sources[0].appended:
        rows[:0] = [("Source", "Runs that were not read from a file"), ("SHA-256 of all values", _digest(table))]
    return Table("Data", ("Item", "Value"), [*rows, ("Runs", f"{table.runs:,}, of which {table.failed_runs:,} failed")])


def _digest(table: runs.Table) -> str:
    """Hash the columns in order, as little-endian doubles."""
    digest = hashlib.sha256()
    for column in table.columns:
        digest.update(np.ascontiguousarray(column.values, "<f8").data)
    return digest.hexdigest()


def facts(analysis: Analysis) -> Iterator[str]:
    table, selection, outputs = analysis.study.table, analysis.study.settings.selection, analysis.result.outputs
    if design := outputs[0].design:
        yield f"Design: {design.name}."
    yield from (text for text in table.warnings if text not in outputs[0].warnings)
    yield from (f"Only runs that meet this condition were kept: {condition}" for condition in selection.filters)
    yield from (f"Derived output: {derived.name} = {derived.expression}" for derived in selection.derived)
    used = {output.name for output in outputs} | {each.name for output in outputs for each in output.inputs}
    unused: dict[str, list[str]] = {}
    for column in table.columns:
        if column.name not in used:
            unused.setdefault(_UNUSED.get(column.role, "Not selected"), []).append(column.name)
    yield from (f"{reason}, and so not analysed: {listed(names, 10)}." for reason, names in unused.items())


def labels_table(analysis: Analysis, outputs: Sequence[OutputResult]) -> Table:
    """List the outputs and inputs that the user described, or named otherwise than their file does."""
    samples = [sample_of(analysis, output.name) for output in outputs]
    columns = {column.name: column for sample in samples for column in (sample.output, *sample.inputs)}
    rows = [
        (c.name, c.unit, c.description, c.heading or c.name) for c in columns.values() if c.description or c.heading
    ]
    return Table("Names", ("Name", "Unit", "Description", "In the file"), rows)


def exclusions_table(outputs: Sequence[OutputResult], most_numbers: int) -> Table:
    affected: dict[Exclusion, list[str]] = {}
    for output in outputs:
        for exclusion in output.exclusions:
            affected.setdefault(exclusion, []).append(output.name)
    rows = [
        (listed(names, 4), exclusion.reason, len(exclusion.runs), listed(exclusion.runs, most_numbers))
        for exclusion, names in affected.items()
    ]
    caption = "Runs are numbered from 1, in the table's order."
    return Table("Runs left out", ("Outputs", "Why runs were left out", "Runs", "Which"), rows, caption)


def distributions(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    declared, output = analysis.study.settings.distributions, outputs[0]
    yield Heading("The inputs' distributions", minor=True)
    if output.is_direct:
        yield "Direct estimates describe the inputs as they were run, dependence included."
    else:
        yield "The measures describe a world in which the inputs vary as below. Other distributions give other numbers."
    table = inputs_table(analysis, output)
    caption = f"From the runs used for {output.name}." if len(analysis.result.outputs) > 1 else ""
    yield replace(table, rows=table.rows[:MOST_ROWS], caption=caption)
    yield from left_out(MOST_ROWS, len(table.rows), "inputs")
    if not output.is_direct:
        pairs = [f"{p.first} with {p.second} ({number(Fixed(p.value))})" for p in declared.correlations]
        yield from bullets(
            [f"Declared correlations of normal scores: {listed(pairs, MOST_ROWS)}."] * bool(pairs)
            + [each.text for each in output.diagnosed(*ON_INPUTS) if each.code != "input_law"]  # the table has the laws
        )


def inputs_table(analysis: Analysis, output: OutputResult) -> Table:
    declared, rows = analysis.study.settings.distributions.marginals, []
    for each, column in zip(output.inputs, sample_of(analysis, output.name).inputs, strict=True):
        extent = f"{number(column.values.min())} to {number(column.values.max())} {column.unit}".strip()
        origin = "declared" if each.name in declared else "from the runs"
        rows.append((each.name, column.kind, listed(column.levels) or extent, each.distribution, origin))
    columns = ("Input", "Kind", "In the runs", "Distribution", "Origin")[: 3 if output.is_direct else None]
    return Table("Inputs", columns, [row[: len(columns)] for row in rows])
