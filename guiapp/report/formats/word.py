"""A document as a Word file, in Word's own styles so that it can be edited."""

import io
from collections.abc import Iterator

import docx
from docx.document import Document as File
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from engine.jobs import Job, Progress
from guiapp.findings.table import Table
from guiapp.report.document import Answer, Block, Bullets, Code, Document, Heading
from guiapp.report.figures.drawing import WIDTH
from guiapp.report.figures.saving import pictures
from guiapp.report.fonts import visible

_WARNING, _QUIET = RGBColor(0x8A, 0x45, 0x00), RGBColor(0x5A, 0x63, 0x70)


def word_file(document: Document) -> Job[bytes]:
    drawn = enumerate((yield from pictures(document.figures, "png")), 1)
    file = _blank(document)
    for text, style in (document.title, "Title"), (document.byline, "Subtitle"), (document.subtitle, "Caption"):
        file.add_paragraph(visible(text), style)
    for block in document.blocks:
        yield Progress("Setting the pages", 1.0)
        _add(file, block, drawn)
    file.save(contents := io.BytesIO())
    return contents.getvalue()


def _blank(document: Document) -> File:
    file = docx.Document()
    page, about = file.sections[0], file.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    about.title, about.author, about.comments = visible(document.title)[:255], visible(document.author)[:255], ""
    body, caption = file.styles["Normal"].font, file.styles["Caption"].font
    body.name, body.size, caption.bold, caption.color.rgb = "Arial", Pt(9.5), False, _QUIET
    return file


def _add(file: File, block: Block, drawn: Iterator[tuple[int, bytes]]) -> None:
    match block:
        case str():
            file.add_paragraph(visible(block))
        case Answer():
            _led(file, block.question, block.text)
        case Heading():
            file.add_heading(visible(block.text), 1 + block.minor)
        case Bullets():
            for item in sorted(block.items, key=lambda item: not item.warning):
                if item.warning:
                    _led(file, "Warning.", item.text).runs[0].font.color.rgb = _WARNING
                else:
                    file.add_paragraph(visible(item.text), "List Bullet")
        case Code():
            file.add_paragraph(visible(block.text.strip()), "macro")
        case Table():
            _table(file, block)
        case _:
            number, picture = next(drawn)
            file.add_picture(io.BytesIO(picture), Inches(WIDTH))
            file.paragraphs[-1].paragraph_format.keep_with_next = True
            _led(file, f"Figure {number}. {block.title}.", block.caption, "Caption")


def _led(file: File, lead: str, text: str, style: str | None = None) -> Paragraph:
    paragraph = file.add_paragraph(style=style)
    paragraph.add_run(visible(lead)).bold = True
    paragraph.add_run(f" {visible(text)}")
    return paragraph


def _letters(heading: str, texts: list[str]) -> int:
    """Give the width that a column needs, with its heading and any long text wrapped."""
    return 3 + min(max([0, *map(len, heading.split()), *map(len, texts)]), 40)


def _table(file: File, table: Table) -> None:
    grid, numeric = file.add_table(0, len(table.columns), "Light List Accent 1"), table.numeric()
    needs = [_letters(heading, texts) for heading, *texts in zip(table.columns, *table.shown(), strict=True)]
    for column, letters in zip(grid.columns, needs, strict=True):
        column.width = Inches(WIDTH * letters / sum(needs))
    for texts in table.columns, *table.shown():
        for cell, text, is_number in zip(grid.add_row().cells, texts, numeric, strict=True):
            cell.paragraphs[0].add_run(visible(text)).font.size = Pt(8.5)
            cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_number else WD_ALIGN_PARAGRAPH.LEFT
    file.add_paragraph(visible(table.caption), "Caption")
