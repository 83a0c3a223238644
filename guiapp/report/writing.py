"""From an analysis to a report's file. Each format loads only its own libraries."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from engine.analysis import Analysis
from engine.files import replacing
from engine.jobs import Job, Progress, as_part
from guiapp.findings.sheets import as_csv, making_workbook
from guiapp.findings.tables import estimates_table
from guiapp.report.document import Document

T = TypeVar("T")


def writing(analysis: Analysis, path: str | Path, suffix: str) -> Job[None]:
    yield Progress("Writing the report", 0.0)
    contents = yield from _contents(analysis, suffix)
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(contents)
    else:
        with replacing(Path(path)) as file:
            file.write(contents)


def rendering(analysis: Analysis, render: Callable[[Document], Job[T]]) -> Job[T]:
    from guiapp.report.content.outline import composing

    document = yield from as_part(composing(analysis), 0, 2)
    return (yield from as_part(render(document), 1, 2))


def _contents(analysis: Analysis, suffix: str) -> Job[bytes]:
    if suffix == ".csv":
        return as_csv([estimates_table(analysis.result.outputs, analysis.result.joint)])
    if suffix == ".xlsx":
        from guiapp.report.content.workbook import sheets

        return (yield from making_workbook(sheets(analysis)))
    if suffix == ".pdf":
        from guiapp.report.formats.pdf import pages

        return (yield from rendering(analysis, pages))
    from guiapp.report.formats.html import page

    return (yield from rendering(analysis, page))
