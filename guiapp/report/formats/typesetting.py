"""Text and tables as ReportLab's flowables."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
from reportlab import platypus
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from guiapp.charts.colours import LIGHT
from guiapp.findings.table import Table
from guiapp.report.fonts import bundled, drawable, font_for

_PADDING, _CELL_SIZE, _LONGEST_CELL = 5, 7.8, 1500  # the last in letters
_TALL_ROW = 200  # points of a row that must stay together; a taller one may go on over the page


@cache
def font(path: str) -> str:
    """The name under which a font file is registered."""
    pdfmetrics.registerFont(TTFont(path, path))
    return path


@cache
def styles() -> dict[str, ParagraphStyle]:
    plain, bold, mono = (font(bundled(name)) for name in ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"))
    pdfmetrics.registerFontFamily(plain, plain, bold)

    def style(size: float, **more: Any) -> ParagraphStyle:
        usual = {"fontName": plain, "bulletFontName": plain, "textColor": LIGHT.ink, "allowWidows": False}
        return ParagraphStyle("", fontSize=size, leading=1.4 * size, **usual | more)

    boxed = {"borderPadding": 5, "leftIndent": 5, "rightIndent": 5, "spaceBefore": 9, "spaceAfter": 13}
    return {
        "title": style(17, fontName=bold, spaceAfter=3),
        "heading": style(13, fontName=bold, textColor=LIGHT.ramp[3], spaceBefore=16, spaceAfter=5, keepWithNext=True),
        "minor": style(10, fontName=bold, spaceBefore=11, spaceAfter=4, keepWithNext=True),
        "body": style(9, spaceBefore=3, spaceAfter=6),
        "item": style(9, spaceAfter=3, leftIndent=12, bulletIndent=2),
        "quiet": style(7.8, textColor="#56616d", spaceBefore=3, spaceAfter=10),
        "warning": style(9, backColor="#fdf1e3", **boxed),
        "code": style(7.8, fontName=mono, backColor="#f4f6f8", **boxed),
        "left": style(_CELL_SIZE),
        "right": style(_CELL_SIZE, alignment=TA_RIGHT),
    }


def paragraph(text: str, style: str, lead: str = "", bullet: str | None = None) -> platypus.Paragraph:
    """Plain text, after a `lead` in bold."""
    own = styles()[style].fontName
    start = f"<b>{_markup(lead, font(bundled('DejaVuSans-Bold')))}</b> " if lead else ""
    return platypus.Paragraph(start + _markup(text, own), styles()[style], bullet)


def _markup(text: str, own: str) -> str:
    """Escape a text, with a change of font around the letters that the font `own` lacks."""
    has = pdfmetrics.getFont(own).face.charToGlyph
    parts = []
    for other, run in groupby(_spaced(drawable(text)), lambda c: None if c == "\n" or ord(c) in has else font_for(c)):
        letters = escape("".join(run), quote=False).replace("\n", "<br/>")
        parts.append(f'<font name="{escape(font(other[1]))}">{letters}</font>' if other else letters)
    return "".join(parts)


def _spaced(text: str) -> str:
    """Preserve runs of spaces, of which ReportLab would make one."""
    return text.replace("  ", " \N{NO-BREAK SPACE}")


def grid(table: Table, width: float) -> platypus.Flowable:
    """Typeset a table, with its heading repeated on every page."""
    sides = ["right" if numeric else "left" for numeric in table.numeric()]
    body = [list(map(_cut, row)) for row in table.shown()]
    cells = [[paragraph("", side, lead=_cut(name)) for name, side in zip(table.columns, sides, strict=True)]]
    cells += [[paragraph(cell, side) for cell, side in zip(row, sides, strict=True)] for row in body]
    rules = [
        ("BACKGROUND", (0, 0), (-1, 0), "#eef2f6"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, "#dde2e8"),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("FONTNAME", (0, 0), (-1, -1), styles()["left"].fontName),
        *((f"{side}PADDING", (0, 0), (-1, -1), _PADDING) for side in ("LEFT", "RIGHT")),
    ]
    widths = _widths(table.columns, body, width)
    return platypus.LongTable(
        cells,
        widths,
        style=rules,
        repeatRows=1,
        rowSplitRange=(3, -2),
        splitInRow=_TALL_ROW,
        spaceBefore=6,
        spaceAfter=8,
    )


def _cut(cell: str) -> str:
    cell = re.sub(r"(\S{100})\S+", r"\1…", cell)
    return cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…"


def _widths(headings: Sequence[str], rows: Sequence[Sequence[str]], width: float) -> list[float]:
    """Share out the width: each column gets what its longest word needs, and the rest by how much more it could use."""

    def widest(texts: Sequence[str], factor: float = 1.0) -> float:
        plain = styles()["left"].fontName
        return 2 * _PADDING + 1 + factor * max(pdfmetrics.stringWidth(text, plain, _CELL_SIZE) for text in ["", *texts])

    least, wanted = np.zeros((2, len(headings)))
    for place, (heading, *cells) in enumerate(zip(headings, *rows, strict=True)):
        words = min(widest(" ".join(cells).split()), width / 4)
        least[place] = max(words, widest(heading.split(), 1.17))  # bold is wider
        usual = np.quantile([widest([cell]) for cell in cells or [""]], 0.9, method="higher")
        wanted[place] = max(usual, widest(cells) / 3, least[place])
    if wanted.sum() <= width:  # then the headings need not wrap either
        least, wanted = wanted, np.maximum(wanted, [widest([heading], 1.17) for heading in headings]) + 1
    more = np.sqrt(wanted - least)
    if least.sum() > width or not more.any():
        return (least * width / least.sum()).tolist()
    return (least + more * (width - least.sum()) / more.sum()).tolist()
