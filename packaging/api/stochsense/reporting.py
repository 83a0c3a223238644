"""The parts of a report, one at a time: sentences, charts and tables."""

from guiapp.charts.answers import distribution_panels
from guiapp.charts.limits import along_panels
from guiapp.charts.ranking import ranking_chart
from guiapp.findings.answers import answer_findings, decision_findings
from guiapp.findings.sentences import output_findings
from guiapp.findings.sheets import save_tables
from guiapp.findings.tables import measures_table
from guiapp.report import save_figure, writing_report

__all__ = [
    "along_panels",
    "answer_findings",
    "decision_findings",
    "distribution_panels",
    "measures_table",
    "output_findings",
    "ranking_chart",
    "save_figure",
    "save_tables",
    "writing_report",
]
