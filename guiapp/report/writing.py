"""From analyses to a report's file. Each format loads only its own libraries."""

import sys
from collections.abc import Callable
from pathlib import Path

from engine.files import replacing
from engine.jobs import Job, Progress, as_part
from guiapp.findings.sheets import as_csv, making_workbook
from guiapp.findings.tables import estimates_table
from guiapp.project import Project
from guiapp.report.content.workbook import sheets, side_by_side
from guiapp.report.document import Document


def writing(project: Project, path: str | Path, suffix: str) -> Job[None]:
    yield Progress("Writing the report", 0.0)
    contents = yield from _contents(project, suffix)
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(contents)
    else:
        with replacing(Path(path)) as file:
            file.write(contents)


def rendering[T](project: Project, render: Callable[[Document], Job[T]]) -> Job[T]:
    from guiapp.report.content.outline import composing

    document = yield from as_part(composing(project), 0, 2)
    return (yield from as_part(render(document), 1, 2))


def _contents(project: Project, suffix: str) -> Job[bytes]:
    if suffix == ".csv":
        return as_csv(side_by_side(project, lambda each: [estimates_table(each.result.outputs, each.result.joint)]))
    if suffix == ".xlsx":
        return (yield from making_workbook(sheets(project)))
    if suffix == ".pdf":
        from guiapp.report.formats.pdf import pages

        return (yield from rendering(project, pages))
    if suffix == ".docx":
        from guiapp.report.formats.word import word_file

        return (yield from rendering(project, word_file))
    from guiapp.report.formats.html import page

    return (yield from rendering(project, page))
