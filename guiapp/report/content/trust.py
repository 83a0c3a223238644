"""Whether to trust the result: convergence, held-out checks, warnings and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.analysis import Analysis
from engine.diagnostics import texts
from engine.exploring.robustness import judge_rechecks
from engine.models.catalogue import MODELS
from engine.output import OutputResult
from engine.rechecks import Rechecks
from engine.wording import counted, listed
from guiapp.charts.answers import predicted_chart
from guiapp.charts.calibration import calibration_chart
from guiapp.charts.chart import Chart, Panels
from guiapp.charts.comparison import direct_chart
from guiapp.charts.robustness import learning_panels, prior_sensitivity_panels
from guiapp.findings.order import by_text
from guiapp.findings.sentences import Finding
from guiapp.findings.summary import trust
from guiapp.findings.tables import outputs_table, warnings_table
from guiapp.findings.trust import checks_table, held_out_figures
from guiapp.report.content.data import ON_INPUTS
from guiapp.report.content.scope import MOST_ROWS, left_out
from guiapp.report.document import Block, Bullets, Heading, bullets

_MOST_COMPARED, _MOST_PANELS = 8, 6
_DIRECT = (
    "No model was fitted, so there are no chains to converge and no predictions to check. An estimate under its noise "
    "floor is no more than shuffling the input would give."
)


def section(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    """Compose the section on trust, without the notes on the inputs' distribution, which has its own section."""
    result = analysis.result
    several, output = len(result.outputs) > 1, outputs[0]
    yield from _together({o.name: predicted_chart(o) for o in outputs if o.checks and o.checks.observed}, several)
    yield _verdict(analysis)
    yield from [_DIRECT] * analysis.study.settings.is_direct
    if several:
        yield from _every_output(result.outputs)
    elif output.checks:
        yield checks_table(output)
    notes = by_text(outputs, lambda output: texts((d for d in output.diagnostics if d.code not in ON_INPUTS), "note"))
    yield from bullets([note if len(n) == len(outputs) else f"For {listed(n)}: {note}" for note, n in notes.items()])
    yield from _together({o.name: calibration_chart(o.checks) for o in outputs if o.checks}, several)
    if output.checks and not several:
        yield direct_chart(output, _MOST_COMPARED)
    for each in result.outputs:
        if found := analysis.rechecks.get(each.name):
            yield from _rechecks(each, found)


def _rechecks(output: OutputResult, found: Rechecks) -> Iterator[Block]:
    yield Heading(f"Further checks of {output.name}", minor=True)
    told = [Finding(each.text, each.level == "warning") for each in judge_rechecks(output, found)]
    yield Bullets(([Finding(held_out_figures(found.held_out.checks, found.held_out))] if found.held_out else []) + told)
    if found.other_priors:
        yield prior_sensitivity_panels(output, found.other_priors, _MOST_PANELS)
    if found.fewer_runs:
        yield learning_panels(output, found.fewer_runs, _MOST_PANELS)


def _together(charts: dict[str, Chart], several: bool) -> Iterator[Block]:
    """Put the outputs' charts of one kind into one figure."""
    for first in list(charts.values())[:1]:
        panels, title = [replace(chart, title=name) for name, chart in charts.items()], first.title.partition(",")[0]
        yield Panels(title, panels, 3 if len(panels) == 3 else 2, first.caption) if several else first


def _verdict(analysis: Analysis) -> str:
    outputs = analysis.result.outputs
    warnings = {finding.text for output in outputs for finding in trust(analysis, output) if finding.warning}
    unsettled, text = sum(not output.converged for output in outputs), ""
    if any(MODELS[output.model].markov for output in outputs):
        some = f" for {unsettled:,} of the {len(outputs):,} outputs" if unsettled < len(outputs) else ""
        text = f"The chains have not converged{some}. " if unsettled else "The chains have converged. "
    if not warnings:
        return text + "No check raised a warning."
    place = "at the head of the answers" if len(outputs) == 1 else "in the second table below"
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
