"""What was found: the opening of a report, and the numbers in full."""

from collections.abc import Iterator, Sequence

from engine.analysis import Analysis
from engine.output import OutputResult
from engine.result import Result
from engine.wording import listed
from guiapp.charts.overview import joint_chart, outputs_chart, time_chart
from guiapp.charts.ranking import measures_chart, rank_probability_chart, ranking_chart, sets_chart
from guiapp.findings.order import series, single_outputs
from guiapp.findings.overview import result_findings
from guiapp.findings.sentences import output_findings
from guiapp.findings.tables import classical_table, input_table, ranking_table
from guiapp.report.content.scope import MOST_BARS, MOST_DETAILED, MOST_ROWS, bars_for, left_out, subheading
from guiapp.report.document import Block, Bullets

_MOST_OUTPUT_ROWS = 30


def opening(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    result, threshold = analysis.result, analysis.study.settings.request.threshold
    yield Bullets(overall := result_findings(result, threshold))
    if len(result.outputs) == 1:
        yield ranking_chart(outputs[0], threshold=threshold, most=bars_for(outputs[0]))
        return
    yield from _overview(result)
    if len(outputs) < len(result.outputs):
        yield (
            f"The rest of this report goes into {len(outputs)} of the {len(result.outputs):,} outputs: "
            f"{listed([output.name for output in outputs])}. The report as .xlsx holds the numbers for every output. "
            "For another output's charts, analyse it by itself."
        )
    for output in outputs:
        yield from subheading(output, result)
        said = {text for text in output.warnings if any(item.text.endswith(text) for item in overall)}
        yield Bullets([item for item in output_findings(output, threshold) if item.text not in said])
        yield ranking_chart(output, threshold=threshold, most=bars_for(output))


def _overview(result: Result) -> Iterator[Block]:
    for steps in list(series(result).values())[:MOST_DETAILED]:
        yield time_chart(steps)
    yield from left_out(MOST_DETAILED, len(series(result)), "time series")
    if len(singles := single_outputs(result)) > 1:
        yield outputs_chart(singles[:_MOST_OUTPUT_ROWS])
        yield from left_out(_MOST_OUTPUT_ROWS, len(singles), "outputs")
    for joint in result.joint[:MOST_DETAILED]:
        yield joint_chart(joint, MOST_BARS)


def in_full(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    most = MOST_BARS if len(outputs) > 1 else MOST_ROWS
    for output in outputs:
        yield from subheading(output, analysis.result)
        if len(output.inputs) == 1:
            yield input_table(output.inputs[0])
            continue
        yield ranking_table(output, most=most)
        if output.inputs[0].classical:
            yield classical_table(output, most)
        yield from left_out(most, len(output.inputs), "inputs")
        yield measures_chart(output, bars_for(output))
        if len(outputs) == 1:
            yield rank_probability_chart(output, bars_for(output))
        yield from filter(None, (sets_chart(output, interactions) for interactions in (True, False)))
