"""The charts behind the answers."""

from collections.abc import Iterator, Sequence

from engine.analysis import Analysis
from engine.exploring.fitted import sample_of
from engine.output import OutputResult
from guiapp.charts import answers as charts
from guiapp.charts.limits import along_panels, drivers_chart
from guiapp.findings.answers import statistics
from guiapp.report.content.scope import MOST_BARS, subheading
from guiapp.report.document import Block, Heading, bullets

_MOST_PANELS, _MOST_GROUPS = 4, 8


def section(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    """Answer for the detailed outputs, and for any other that has a limit."""
    if decision := analysis.result.decision:
        yield charts.decision_chart(decision, MOST_BARS)
    for output in analysis.result.outputs:
        if (is_detailed := any(output is each for each in outputs)) or output.limits:
            yield from subheading(output, analysis.result)
            yield from _of_output(output, len(outputs) == 1) if is_detailed else ()
            yield from _asked(analysis, output)


def _of_output(output: OutputResult, is_alone: bool) -> Iterator[Block]:
    if output.statistics:
        yield from (*bullets(list(statistics(output))), charts.distribution_panels(output))
    if "sobol_total" in output.inputs[0].measures and is_alone and len(output.inputs) > 1:
        yield charts.output_shares_chart(output, _MOST_GROUPS)
    yield from filter(None, [charts.pairs_chart(output)])


def _asked(analysis: Analysis, output: OutputResult) -> Iterator[Block]:
    for limit in output.limits:
        if limit.inputs:
            yield Heading(f"The limit {limit.condition}", minor=True)
            yield drivers_chart(limit, _MOST_GROUPS)
            yield along_panels(limit, sample_of(analysis, output.name).inputs, _MOST_PANELS)
    for scenario in output.scenarios:
        yield Heading(f"What if: {scenario.name}", minor=True)
        yield charts.scenario_chart(scenario, output)
        yield charts.scenario_ranking_chart(scenario, output, _MOST_GROUPS)
