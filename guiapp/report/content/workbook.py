"""The sheets of a report as a workbook. They leave out no input and no output."""

from collections.abc import Callable
from dataclasses import replace

from engine.analysis import Analysis
from guiapp.findings.answer_tables import answers_table
from guiapp.findings.overview import result_findings
from guiapp.findings.sentences import headline
from guiapp.findings.table import Cell, Table
from guiapp.findings.tables import estimates_table, outputs_table, warnings_table
from guiapp.project import Project
from guiapp.report.content import data, repeating
from guiapp.report.content.title import byline, subtitle, title
from guiapp.report.document import Code

_MOST_RUN_NUMBERS = 3000  # a cell holds 32,767 letters


def sheets(project: Project) -> list[Table]:
    about = [title(project), byline(project), subtitle(project), *project.cover.comments.splitlines()]
    findings, *rest = side_by_side(project, _sheets)
    opening = [(*[""] * (len(findings.columns) - 1), line) for line in about]
    return [replace(findings, rows=[*opening, *findings.rows]), *rest]


def side_by_side(project: Project, tables_of: Callable[[Analysis], list[Table]]) -> list[Table]:
    """Join the like tables of a project's analyses. If there are several, a first column names each."""
    if len(project.entries) == 1:
        return tables_of(project.analysis)
    rows: dict[tuple[str, ...], list[tuple[Cell, ...]]] = {}
    for entry in project.entries:
        for table in tables_of(entry.analysis):
            rows.setdefault((table.title, *table.columns), []).extend((entry.name, *row) for row in table.rows)
    return [Table(name, ("Analysis", *columns), own) for (name, *columns), own in rows.items()]


def _sheets(analysis: Analysis) -> list[Table]:
    result, threshold = analysis.result, analysis.study.settings.request.threshold
    findings = [(f"Warning. {text}" if warning else text,) for text, warning in result_findings(result, threshold)]
    outputs, sources = outputs_table(result.outputs), data.sources_table(analysis.study.table)
    headlines = [(*row, headline(output)) for row, output in zip(outputs.rows, result.outputs, strict=True)]
    steps = [block.text if isinstance(block, Code) else str(block) for block in repeating.section(analysis)]
    tables = [
        Table("Findings", ("Findings",), findings),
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
