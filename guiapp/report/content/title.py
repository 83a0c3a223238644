"""What heads a report."""

from engine.analysis import Analysis
from engine.result import how_estimated
from engine.wording import counted, listed


def title(analysis: Analysis) -> str:
    names = list(dict.fromkeys(output.series or output.name for output in analysis.result.outputs))
    return f"Sensitivity of {listed(names) if len(names) <= 3 else counted(len(analysis.result.outputs), 'output')}"


def subtitle(analysis: Analysis) -> str:
    result, table = analysis.result, analysis.study.table
    facts = [
        listed([source.name for source in table.sources if not source.appended], 3),
        counted(table.runs, "run"),
        counted(max(len(output.inputs) for output in result.outputs), "input"),
        how_estimated(result.model),
        f"seed {result.seed}",
        f"Stochsense {result.version}",
    ]
    return " · ".join(filter(None, facts))
