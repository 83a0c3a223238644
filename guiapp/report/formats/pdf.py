"""A document as a PDF. ReportLab sets the pages, and matplotlib's vector figures are laid into the gaps it leaves."""

import io
from collections.abc import Iterator
from functools import partial

from pypdf import PageObject, PdfReader, PdfWriter, Transformation
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import inch
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, KeepTogether, PageTemplate

from engine import __version__
from engine.jobs import Job, Progress
from guiapp.findings.table import Table
from guiapp.report.document import Block, Bullets, Code, Document, Heading
from guiapp.report.figures.drawing import WIDTH
from guiapp.report.figures.saving import pdf_pages
from guiapp.report.fonts import visible
from guiapp.report.formats.typesetting import grid, paragraph, styles

_WIDTH, _HEIGHT, _BOTTOM = WIDTH * inch, A4[1] - 1.6 * inch, 0.85 * inch
_LEFT = (A4[0] - _WIDTH) / 2
_SHORT_TABLE = 12  # rows; it is not split between pages


class _Gap(Flowable):
    """Room for a figure, which notes where it fell."""

    def __init__(self, drawing: PageObject) -> None:
        super().__init__()
        self.drawing, self.scale = drawing, min(1, 0.85 * _HEIGHT / drawing.mediabox.height)
        self.width, self.height = self.scale * _WIDTH, self.scale * drawing.mediabox.height
        self.hAlign, self.spaceBefore = "CENTER", 6

    def draw(self) -> None:
        self.page = self.canv.getPageNumber() - 1
        self.place = Transformation().scale(self.scale).translate(*self.canv.absolutePosition(0, 0))


class _Pages(BaseDocTemplate):
    def afterFlowable(self, flowable: Flowable) -> None:
        if title := getattr(flowable, "bookmark", ""):
            self.canv.bookmarkHorizontalAbsolute(title, self.frame._y + 40)
            self.canv.addOutlineEntry(title, title)


def pages(document: Document) -> Job[bytes]:
    drawings = yield from pdf_pages(document.figures)
    gaps = [_Gap(drawing) for drawing in PdfReader(io.BytesIO(drawings)).pages]
    story, numbered = [paragraph(document.title, "title"), paragraph(document.subtitle, "quiet")], enumerate(gaps, 1)
    for block in document.blocks:
        yield Progress("Setting the pages", 1.0)
        story += _flowables(block, numbered)
    writer = PdfWriter(clone_from=io.BytesIO(_set(story, document.title)))
    for gap in gaps:
        yield Progress("Placing the figures", 1.0)
        writer.pages[gap.page].merge_transformed_page(gap.drawing, gap.place)
    for page in writer.pages:
        yield Progress("Placing the figures", 1.0)
        page.compress_content_streams()
    for block in document.blocks:
        if isinstance(block, Code) and block.file_name:
            writer.add_attachment(block.file_name, block.text.encode())
    writer.write(contents := io.BytesIO())
    return contents.getvalue()


def _flowables(block: Block, gaps: Iterator[tuple[int, _Gap]]) -> list[Flowable]:
    match block:
        case str():
            return [paragraph(block, "body")]
        case Heading():
            heading = paragraph(block.text, "minor" if block.minor else "heading")
            heading.bookmark = "" if block.minor else block.text
            return [heading]
        case Bullets():
            warnings = [paragraph(item.text, "warning", lead="Warning.") for item in block.items if item.warning]
            return warnings + [paragraph(item.text, "item", bullet="•") for item in block.items if not item.warning]
        case Code():
            return [paragraph(block.text.strip(), "code")]
        case Table():
            parts = [grid(block, _WIDTH), *([paragraph(block.caption, "quiet")] if block.caption else [])]
            return [KeepTogether(parts)] if len(block.rows) <= _SHORT_TABLE else parts
    number, gap = next(gaps)
    gap.keepWithNext = True
    return [gap, paragraph(block.caption, "quiet", lead=f"Figure {number}. {block.title}.")]


def _set(story: list[Flowable], title: str) -> bytes:
    contents, plain = io.BytesIO(), styles()["body"].fontName
    frame = Frame(_LEFT, _BOTTOM, _WIDTH, _HEIGHT, leftPadding=0, bottomPadding=0, rightPadding=0, topPadding=0)
    template = PageTemplate(frames=[frame], onPage=partial(_footer, plain))
    about = {"title": visible(title), "author": "", "subject": "", "creator": f"Stochsense {__version__}", "lang": "en"}
    _Pages(contents, pagesize=A4, pageTemplates=[template], invariant=True, initialFontName=plain, **about).build(story)
    return contents.getvalue()


def _footer(font: str, canvas: Canvas, pages: _Pages) -> None:
    canvas.saveState()
    canvas.setFont(font, 7.5)
    canvas.setFillColor(styles()["quiet"].textColor)
    canvas.drawString(_LEFT, _BOTTOM / 2, f"Stochsense {__version__}")
    canvas.drawRightString(_LEFT + _WIDTH, _BOTTOM / 2, f"Page {pages.page}")
    canvas.restoreState()
