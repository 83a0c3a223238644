"""Whether to trust the result: convergence, held-out checks, warnings and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.analysis import Analysis
from engine.diagnostics import texts
from engine.models.catalogue import MODELS
from engine.output import OutputResult
from engine.wording import counted, listed
from guiapp.charts.answers import predicted_chart
from guiapp.charts.calibration import calibration_chart
from guiapp.charts.chart import Panels
from guiapp.charts.comparison import direct_chart
from guiapp.charts.posterior import trace_panels
from guiapp.findings.order import by_text
from guiapp.findings.tables import outputs_table, warnings_table
from guiapp.findings.trust import checks_table
from guiapp.report.content.data import ON_INPUTS
from guiapp.report.content.scope import MOST_ROWS, left_out
from guiapp.report.document import Block, bullets

_MOST_COMPARED = 8
_DIRECT = (
    "No model was fitted, so there are no chains to converge and no predictions to check. An estimate under its noise "
    "floor is no more than shuffling the input would give."
)


def section(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    """Compose the section on trust, without the notes on the inputs' distribution, which has its own section."""
    result = analysis.result
    yield _verdict(result.outputs)
    yield from [_DIRECT] * analysis.study.settings.is_direct
    several, output = len(result.outputs) > 1, outputs[0]
    if several:
        yield from _every_output(result.outputs)
    elif output.checks:
        yield checks_table(output)
    notes = by_text(outputs, lambda output: texts((d for d in output.diagnostics if d.code not in ON_INPUTS), "note"))
    yield from bullets([note if len(n) == len(outputs) else f"For {listed(n)}: {note}" for note, n in notes.items()])
    if several:
        yield from _calibrations(outputs)
    elif output.checks:
        yield from [predicted_chart(output)] if output.checks.observed else ()
        yield calibration_chart(output.checks)
        yield direct_chart(output, _MOST_COMPARED)
        if (fit := analysis.fits[output.name]).model.markov:
            yield trace_panels(output, fit)


def _calibrations(outputs: Sequence[OutputResult]) -> Iterator[Block]:
    charts = {output.name: calibration_chart(output.checks) for output in outputs if output.checks}
    for first in list(charts.values())[:1]:
        panels = [replace(chart, title=name) for name, chart in charts.items()]
        yield Panels(first.title, panels, 3 if len(panels) == 3 else 2, first.caption)


def _verdict(outputs: Sequence[OutputResult]) -> str:
    warnings = {warning for output in outputs for warning in output.warnings}
    unsettled, text = sum(not output.converged for output in outputs), ""
    if any(MODELS[output.model].markov for output in outputs):
        some = f" for {unsettled:,} of the {len(outputs):,} outputs" if unsettled < len(outputs) else ""
        text = f"The chains have not converged{some}. " if unsettled else "The chains have converged. "
    if not warnings:
        return text + "No check raised a warning."
    place = "at the head of the findings" if len(outputs) == 1 else "in the second table below"
    return (
        text + f"Read the {counted(len(warnings), 'warning').removeprefix('1 ')} {place} before relying on the result."
    )


def _every_output(outputs: Sequence[OutputResult]) -> Iterator[Block]:
    """Tabulate the outputs and their warnings. Where not all fit, those with most warnings come first."""
    doubtful = outputs if len(outputs) <= MOST_ROWS else sorted(outputs, key=lambda output: -len(output.warnings))
    yield outputs_table(doubtful[:MOST_ROWS])
    yield from left_out(MOST_ROWS, len(outputs), "outputs")
    if (table := warnings_table(outputs, notes=False)).rows:
        yield replace(table, rows=table.rows[:MOST_ROWS])
        yield from left_out(MOST_ROWS, len(table.rows), "warnings")
