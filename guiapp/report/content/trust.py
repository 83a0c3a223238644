"""Whether to trust the result: convergence, held-out checks, warnings and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.analysis import Analysis
from engine.result import OutputResult
from engine.runs.wording import counted
from guiapp.charts.calibration import calibration_chart
from guiapp.charts.comparison import direct_chart
from guiapp.charts.posterior import trace_panels
from guiapp.findings.tables import outputs_table, warnings_table
from guiapp.findings.trust import checks_table
from guiapp.report.content.scope import MOST_ROWS, left_out, subheading
from guiapp.report.document import Block, bullets

_MOST_COMPARED = 8
_DIRECT = (
    "No model was fitted, so there are no chains to converge and no predictions to check. An effect is real when its "
    "interval lies clear of the noise floor, which shows what shuffling the input gives."
)
_THESIS = (
    "The thesis model's mutual information is biased low, the more so with few runs, so its intervals need not cover "
    "the true value."
)


def section(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    result = analysis.result
    yield _verdict(result.outputs)
    yield from {"direct": [_DIRECT], "thesis": [_THESIS]}.get(result.model, [])
    shared = [note for note in outputs[0].notes if all(note in output.notes for output in result.outputs)]
    if several := len(result.outputs) > 1:
        yield from _every_output(result.outputs)
        yield from bullets(shared)
    for output in outputs:
        notes = [note for note in output.notes if not (several and note in shared)]
        if output.checks or notes:
            yield from subheading(output, result)
        if output.checks:
            yield checks_table(output)
        yield from bullets(notes)
        if output.checks:
            yield calibration_chart(output.checks)
        if output.checks and not several:
            yield direct_chart(output, _MOST_COMPARED)
            yield trace_panels(output, analysis.fits[output.name])


def _verdict(outputs: Sequence[OutputResult]) -> str:
    warnings = {warning for output in outputs for warning in output.warnings}
    unsettled, text = sum(not output.converged for output in outputs), ""
    if any(output.checks for output in outputs):
        some = f" for {unsettled:,} of the {len(outputs):,} outputs" if len(outputs) > 1 else ""
        text = f"The chains have not converged{some}. " if unsettled else "The chains have converged. "
    if not warnings:
        return text + "No check raised a warning."
    place = "at the head of the findings" if len(outputs) == 1 else "in the table below"
    return (
        text + f"Read the {counted(len(warnings), 'warning').removeprefix('1 ')} {place} before relying on the result."
    )


def _every_output(outputs: Sequence[OutputResult]) -> Iterator[Block]:
    """Where not all fit, those with most warnings come first."""
    doubtful = outputs if len(outputs) <= MOST_ROWS else sorted(outputs, key=lambda output: -len(output.warnings))
    yield outputs_table(doubtful[:MOST_ROWS])
    yield from left_out(MOST_ROWS, len(outputs), "outputs")
    if (table := warnings_table(outputs, notes=False)).rows:
        yield replace(table, rows=table.rows[:MOST_ROWS])
        yield from left_out(MOST_ROWS, len(table.rows), "warnings")
