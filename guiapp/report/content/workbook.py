"""The sheets of a report as a workbook. They leave out no input and no output."""

from engine.analysis import Analysis
from guiapp.findings.answer_tables import answers_table
from guiapp.findings.overview import result_findings
from guiapp.findings.sentences import headline
from guiapp.findings.table import Table
from guiapp.findings.tables import estimates_table, outputs_table, warnings_table
from guiapp.report.content import data, repeating
from guiapp.report.content.title import subtitle, title
from guiapp.report.document import Code

_MOST_RUN_NUMBERS = 3000  # a cell holds 32,767 letters


def sheets(analysis: Analysis) -> list[Table]:
    result, threshold = analysis.result, analysis.study.settings.request.threshold
    findings = [(f"Warning. {text}" if warning else text,) for text, warning in result_findings(result, threshold)]
    outputs, sources = outputs_table(result.outputs), data.sources_table(analysis.study.table)
    headlines = [(*row, headline(output)) for row, output in zip(outputs.rows, result.outputs, strict=True)]
    steps = [block.text if isinstance(block, Code) else str(block) for block in repeating.section(analysis)]
    tables = [
        Table("Findings", (title(analysis),), [(subtitle(analysis),), *findings]),
        estimates_table(result.outputs, result.joint),
        answers_table(result.outputs, result.decision),
        Table(outputs.title, (*outputs.columns, "Finding"), headlines),
        warnings_table(result.outputs),
        Table(sources.title, sources.columns, [*sources.rows, *(("Note", fact) for fact in data.facts(analysis))]),
        data.exclusions_table(result.outputs, _MOST_RUN_NUMBERS),
        data.labels_table(analysis, result.outputs),
        data.inputs_table(analysis, result.outputs[0]),
        Table("Repeat", ("How to repeat it",), [(line,) for step in steps for line in step.split("\n")]),
    ]
    return [table for table in tables if table.rows]
