"""A document as a PDF. ReportLab sets the pages, and matplotlib's vector figures are laid into the gaps it leaves."""

import io
from collections.abc import Iterator
from functools import partial
from typing import cast

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import inch
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Flowable, Frame, KeepTogether, PageTemplate

from engine import __version__
from engine.jobs import Job, Progress
from guiapp.findings.table import Table
from guiapp.report.document import Answer, Block, Bullets, Code, Document, Heading
from guiapp.report.figures.drawing import WIDTH
from guiapp.report.figures.saving import pdf_pages
from guiapp.report.fonts import visible
from guiapp.report.formats.typesetting import grid, paragraph, styles

_WIDTH, _HEIGHT, _BOTTOM = WIDTH * inch, A4[1] - 1.6 * inch, 0.85 * inch
_LEFT = (A4[0] - _WIDTH) / 2
_SHORT_TABLE = 6  # rows


class _Gap(Flowable):
    """Room for a figure."""

    def __init__(self, number: int, drawing: PageObject) -> None:
        super().__init__()
        self.number, self.name = number, NameObject(f"/Figure{number}")
        self.drawing, self.scale = drawing, min(1, 0.85 * _HEIGHT / drawing.mediabox.height)
        self.width, self.height = self.scale * _WIDTH, self.scale * drawing.mediabox.height
        self.hAlign, self.spaceBefore = "CENTER", 6

    def draw(self) -> None:
        self.page = self.canv.getPageNumber() - 1
        self.canv.scale(self.scale, self.scale)
        self.canv.addLiteral(f"{self.name} Do")

    def fill(self, writer: PdfWriter) -> None:
        """Store the figure's page as the form object that `draw` called for."""
        form = cast(DictionaryObject, self.drawing["/Contents"]).clone(writer)
        form[NameObject("/Subtype")], form[NameObject("/BBox")] = NameObject("/Form"), self.drawing.mediabox
        form[NameObject("/Resources")] = self.drawing.raw_get("/Resources").clone(writer)
        resources = cast(DictionaryObject, writer.pages[self.page]["/Resources"])
        resources.setdefault(NameObject("/XObject"), DictionaryObject())[self.name] = form.indirect_reference


class _Pages(BaseDocTemplate):
    def afterFlowable(self, flowable: Flowable) -> None:
        if title := getattr(flowable, "bookmark", ""):
            self.canv.bookmarkHorizontalAbsolute(title, self.frame._y + 40)
            self.canv.addOutlineEntry(title, title)


def pages(document: Document) -> Job[bytes]:
    drawings = yield from pdf_pages(document.figures)
    gaps = [_Gap(*numbered) for numbered in enumerate(PdfReader(io.BytesIO(drawings)).pages, 1)]
    story = [
        paragraph(document.title, "title"),
        paragraph(document.byline, "body"),
        paragraph(document.subtitle, "quiet"),
    ]
    unused = iter(gaps)
    for block in document.blocks:
        yield Progress("Setting the pages", 1.0)
        flowables = _flowables(block, unused)
        if isinstance(block, str) and story[-1].getKeepWithNext():  # it introduces what follows
            flowables[0].keepWithNext = True
        if isinstance(block, Table) and len(block.rows) > _SHORT_TABLE:
            _let_run_on(story)
        story += flowables
    writer = PdfWriter(clone_from=io.BytesIO(_set(story, document)))
    for gap in gaps:
        gap.fill(writer)
    for block in document.blocks:
        if isinstance(block, Code) and block.file_name:
            writer.add_attachment(block.file_name, block.text.encode())
    writer.write(contents := io.BytesIO())
    return contents.getvalue()


def _flowables(block: Block, gaps: Iterator[_Gap]) -> list[Flowable]:
    match block:
        case str():
            return [paragraph(block, "body")]
        case Answer():
            return [paragraph(block.text, "body", lead=block.question)]
        case Heading():
            heading = paragraph(block.text, "minor" if block.minor else "heading")
            heading.bookmark = "" if block.minor else block.text
            return [heading]
        case Bullets():
            warnings = [paragraph(item.text, "warning", lead="Warning.") for item in block.items if item.warning]
            return warnings + [paragraph(item.text, "item", bullet="•") for item in block.items if not item.warning]
        case Code():
            attached = (
                [paragraph(f"{block.file_name} is also attached to this PDF.", "quiet")] if block.file_name else []
            )
            return [*attached, paragraph(block.text.strip(), "code")]
        case Table():
            parts = [grid(block, _WIDTH), *([paragraph(block.caption, "quiet")] if block.caption else [])]
            return parts if len(block.rows) > _SHORT_TABLE else [KeepTogether(parts)]
    gap = next(gaps)
    gap.keepWithNext = True
    return [gap, paragraph(block.caption, "quiet", lead=f"Figure {gap.number}. {block.title}.")]


def _let_run_on(story: list[Flowable]) -> None:
    """Ask only for room to begin a long table, since keeping headings with the whole of it would leave gaps."""
    start = len(story)
    while story[start - 1].getKeepWithNext():
        start -= 1
        story[start].keepWithNext = False
    story.insert(start, CondPageBreak(1.8 * inch))


def _set(story: list[Flowable], document: Document) -> bytes:
    contents, plain = io.BytesIO(), styles()["body"].fontName
    frame = Frame(_LEFT, _BOTTOM, _WIDTH, _HEIGHT, leftPadding=0, bottomPadding=0, rightPadding=0, topPadding=0)
    template = PageTemplate(frames=[frame], onPage=partial(_footer, plain))
    about = {"title": visible(document.title), "author": visible(document.author), "subject": ""}
    about |= {"creator": f"Stochsense {__version__}", "lang": "en"}
    _Pages(contents, pagesize=A4, pageTemplates=[template], invariant=True, initialFontName=plain, **about).build(story)
    return contents.getvalue()


def _footer(font: str, canvas: Canvas, pages: _Pages) -> None:
    canvas.saveState()
    canvas.setFont(font, 7.5)
    canvas.setFillColor(styles()["quiet"].textColor)
    canvas.drawString(_LEFT, _BOTTOM / 2, f"Stochsense {__version__}")
    canvas.drawRightString(_LEFT + _WIDTH, _BOTTOM / 2, f"Page {pages.page}")
    canvas.restoreState()
