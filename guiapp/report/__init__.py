"""Reports and published figures. They need no display, and nothing here imports Qt.

Importing this is quick: each function loads what it needs. All are safe in a worker thread.
"""

from __future__ import annotations  # so that `inspect.signature` needs none of the names that are not imported

from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.jobs import Job
    from guiapp.charts.chart import Figure
    from guiapp.project import Project
    from guiapp.report.formats.html import Preview

__all__ = ["FORMATS", "check_report_path", "previewing", "save_figure", "write_report", "writing_report"]

FORMATS = {
    ".html": "Web page",
    ".pdf": "PDF document",
    ".docx": "Word document",
    ".xlsx": "Excel workbook",
    ".csv": "CSV table",
}


def check_report_path(path: str | Path) -> str:
    """The type of report that a path asks for. "-" stands for HTML on standard output."""
    suffix = ".html" if path == "-" else Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"Cannot tell what type of report {path} is. End the name with one of {', '.join(FORMATS)}.")
    return suffix


def writing_report(analysis: Analysis | Project, path: str | Path) -> Job[None]:
    """Write a report, as a job. Cancelled or failed, it leaves the old file whole.

    Parameters
    ----------
    analysis
        What to report: an analysis, or a project for all its analyses, its `cover` and its simulator.
    path
        Its extension names the type: .html, .pdf, .docx, .xlsx or .csv. "-" stands for HTML on standard output.

    Returns
    -------
    Job[None]
        A job that writes the file as it is run.
    """
    from guiapp.report.writing import writing

    yield from writing(_as_project(analysis), path, check_report_path(path))


def write_report(analysis: Analysis | Project, path: str | Path) -> None:
    """Write a report of an analysis. If that fails, the old file stays whole.

    Parameters
    ----------
    analysis
        What to report: an analysis, or a project for all its analyses, its `cover` and its simulator.
    path
        Its extension names the type: .html, .pdf, .docx, .xlsx or .csv. "-" stands for HTML on standard output.

    Raises
    ------
    InputError
        If the extension is another, or the file cannot be written.
    """
    from engine.jobs import finish

    finish(writing_report(analysis, path))


def previewing(analysis: Analysis | Project, pixel_ratio: float = 2.0) -> Job[Preview]:
    """The report for a QTextBrowser on white: `html`, and the PNG `images` that it names, each 720 pixels wide."""
    from guiapp.report.formats.html import preview
    from guiapp.report.writing import rendering

    return (yield from rendering(_as_project(analysis), lambda document: preview(document, pixel_ratio)))


def save_figure(figure: Figure, path: str | Path) -> None:
    """Save a figure as a picture.

    Parameters
    ----------
    figure
        A chart, as from `ranking_chart`, or panels of them.
    path
        Ending in .png, .svg or .pdf.
    """
    from guiapp.report.figures.saving import save

    save(figure, Path(path))


def _as_project(subject: Analysis | Project) -> Project:
    from guiapp.project import Project

    return subject if isinstance(subject, Project) else Project().with_analysis(subject)
