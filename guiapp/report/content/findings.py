"""What was found: the opening of a report, and the numbers in full."""

from collections.abc import Iterator, Sequence

from engine.analysis import Analysis
from engine.output import OutputResult
from engine.result import Result
from engine.wording import listed
from guiapp.charts.overview import joint_chart, outputs_chart, time_chart
from guiapp.charts.ranking import measures_chart, rank_probability_chart, ranking_chart, sets_chart
from guiapp.findings.answers import decision_findings, limit_findings
from guiapp.findings.order import by_text, series, single_outputs
from guiapp.findings.overview import result_findings
from guiapp.findings.sentences import Finding, headline, output_findings
from guiapp.findings.summary import Topic, exclusions, keep_or_fix, keep_or_fix_for_all, topics
from guiapp.findings.table import Table
from guiapp.findings.tables import classical_table, input_table, ranking_table
from guiapp.project import Entry
from guiapp.project.changes import changes
from guiapp.report.content.scope import MOST_BARS, MOST_DETAILED, MOST_ROWS, bars_for, left_out, subheading
from guiapp.report.document import Answer, Block, Bullets, Heading

_MOST_OUTPUT_ROWS, _MOST_ADVISED = 30, 12


def compared(entries: Sequence[Entry]) -> Iterator[Block]:
    """Tabulate how several analyses differ from the first."""
    if len(entries) > 1:
        first = entries[0].analysis
        rows = [
            (
                entry.name,
                listed(changes(first.study, entry.analysis.study), 9),
                headline(entry.analysis.result.outputs[0]),
            )
            for entry in entries
        ]
        yield Table("Analyses", ("Analysis", "Unlike the first, it has", "Finding"), rows)


def opening(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    result, threshold = analysis.result, analysis.study.settings.request.threshold
    said: set[str] = set()  # the warnings so far
    if several := len(result.outputs) > 1:
        overall = result_findings(result, threshold)
        said = {text for output in outputs for text in output.warnings if any(f.text.endswith(text) for f in overall)}
        gaps = by_text(result.outputs, exclusions)
        overall += [limit_findings(limit)[0] for output in outputs for limit in output.limits]
        overall += [
            Finding(text if len(names) == len(result.outputs) else f"For {listed(names, 3)}: {text}")
            for text, names in list(gaps.items())[:MOST_DETAILED]
        ]
        yield from (Bullets(overall), keep_or_fix_for_all(outputs, _MOST_ADVISED), *_overview(result))
    if result.decision:
        yield Bullets(decision_findings(result.decision))
    if len(outputs) < len(result.outputs):
        yield (
            f"The rest of this report goes into {len(outputs)} of the {len(result.outputs):,} outputs: "
            f"{listed([output.name for output in outputs])}. The report as .xlsx holds the numbers for every output. "
            "For another output's charts, analyse it by itself."
        )
    for output in result.outputs:
        if any(output is each for each in outputs):
            yield from subheading(output, result)
            yield from _answered(topics(analysis, output), said)
            yield keep_or_fix(output, bars_for(output) if several else _MOST_ADVISED)
            yield ranking_chart(output, threshold=threshold, most=bars_for(output))
        else:
            yield from (Bullets(limit_findings(limit)) for limit in output.limits)


def _answered(found: Sequence[Topic], said: set[str]) -> Iterator[Block]:
    if warnings := [each for topic in found for each in topic.findings if each.warning and each.text not in said]:
        yield Bullets(warnings)
    yield from (Answer(topic.question, " ".join(f.text for f in topic.findings if not f.warning)) for topic in found)


def _overview(result: Result) -> Iterator[Block]:
    for steps in list(series(result).values())[:MOST_DETAILED]:
        yield time_chart(steps)
    yield from left_out(MOST_DETAILED, len(series(result)), "time series")
    if len(singles := single_outputs(result)) > 1:
        yield outputs_chart(singles[:_MOST_OUTPUT_ROWS])
        yield from left_out(_MOST_OUTPUT_ROWS, len(singles), "outputs")


def in_full(analysis: Analysis, outputs: Sequence[OutputResult]) -> Iterator[Block]:
    most, threshold = MOST_BARS if len(outputs) > 1 else MOST_ROWS, analysis.study.settings.request.threshold
    yield from (joint_chart(joint, MOST_BARS) for joint in analysis.result.joint[:MOST_DETAILED])
    for output in outputs:
        yield Heading(f"The numbers for {output.name}", minor=True)
        yield Bullets([each for each in output_findings(output, threshold) if not each.warning][1:])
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
