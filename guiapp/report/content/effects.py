"""How each leading input acts on the output."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.analysis import Analysis
from engine.estimates import InputResult
from engine.exploring.fitted import sample_of
from engine.exploring.response import response
from engine.jobs import Job, Progress, as_part
from engine.output import OutputResult
from engine.questions.fitted import Fitted
from engine.runs.sample import Sample
from guiapp.charts.chart import Chart, Panels
from guiapp.charts.ranking import only_some
from guiapp.charts.response import response_chart
from guiapp.charts.separation import runs_chart, separation_chart
from guiapp.findings.order import influential, ranked
from guiapp.report.document import Block

_MOST_FOR_ONE, _MOST_FOR_SEVERAL = 4, 2
_MODELLED = (
    "Where the model expects the output at each value of one input, while the other inputs follow their distribution. "
    "The band or whisker around the mean is its 95% credible interval."
)
_DIRECT = (
    "Left: the runs, summarised in classes of the input. Right: how far the output's distribution lies from its "
    "overall one when the input has that value."
)


def section(analysis: Analysis, outputs: Sequence[OutputResult], fits: Mapping[str, Fitted]) -> Job[list[Block]]:
    blocks: list[Block] = []
    for number, output in enumerate(outputs):
        matter = influential(output)
        if not matter:
            blocks.append("No input was shown to matter. The one that ranks first is drawn, for what the runs show.")
        inputs = matter[: _MOST_FOR_ONE if len(outputs) == 1 else _MOST_FOR_SEVERAL] or ranked(output)[:1]
        fit = fits.get(output.name)
        job = _responses(fit, inputs) if fit else _separations(sample_of(analysis, output.name).representative, inputs)
        charts = [replace(chart, title="") for chart in (yield from as_part(job, number, len(outputs)))]
        caption = (_MODELLED if fit else _DIRECT) + only_some(len(inputs), len(matter), "influential inputs")
        blocks.append(Panels(f"How {output.name} responds", charts, 2, caption))
    return blocks


def _responses(fit: Fitted, inputs: Sequence[InputResult]) -> Job[list[Chart]]:
    """Chart the output's response to each input, naming the output only down the left side."""
    charts = []
    for number, each in enumerate(inputs):
        chart = response_chart((yield from as_part(response(fit, each.name), number, len(inputs))))
        charts.append(replace(chart, y=replace(chart.y, label="")) if number % 2 else chart)
    return charts


def _separations(sample: Sample, inputs: Sequence[InputResult]) -> Job[list[Chart]]:
    charts = []
    for number, each in enumerate(inputs):
        yield Progress(f"Following {sample.output.name} along {each.name}", number / len(inputs))
        column = sample.inputs[sample.names.index(each.name)]
        charts.append(runs := runs_chart(column, sample.output))
        if curve := separation_chart(each, levels=column.levels):
            charts.append(replace(curve, x=runs.x))
    return charts
