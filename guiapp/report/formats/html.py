"""A document as one self-contained page, or in the part of HTML that Qt's text browser shows."""

import html
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from engine.jobs import Job
from guiapp.findings.table import Table
from guiapp.report.document import Answer, Block, Bullets, Code, Document, Heading
from guiapp.report.figures.drawing import WIDTH
from guiapp.report.figures.saving import pictures
from guiapp.report.fonts import visible

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_PREVIEW_WIDTH = 720  # pixels
_SHORT_CELL = 20  # letters; it is kept on one line


class Preview(NamedTuple):
    html: str
    images: dict[str, bytes]  # PNGs, by the `src` that the page gives them


def page(document: Document) -> Job[bytes]:
    drawn = yield from pictures(document.figures, "svg")
    headings = [(n, b.text) for n, b in enumerate(document.blocks) if isinstance(b, Heading) and not b.minor]
    contents = " ".join(f'<a href="#part{number}">{_text(text)}</a>' for number, text in headings)
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><title>{_text(document.title)}</title>'
        + _style("shared.css", "page.css")
    )
    images = [_inline(svg.decode(), figure.title) for svg, figure in zip(drawn, document.figures, strict=True)]
    body = f"{_top(document)}<nav>{contents}</nav>\n{_body(document, images, downloads=True)}"
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head>\n<body>{body}</body></html>\n'.encode()


def preview(document: Document, pixel_ratio: float) -> Job[Preview]:
    drawn = yield from pictures(document.figures, "png", _PREVIEW_WIDTH * pixel_ratio / WIDTH)
    images = {f"figure{number}.png": png for number, png in enumerate(drawn, 1)}
    tags = [f'<img src="{name}" width="{_PREVIEW_WIDTH}">' for name in images]
    body = _top(document) + _body(document, tags, downloads=False)
    return Preview(f"<html><head>{_style('shared.css')}</head><body>{body}</body></html>", images)


def _style(*names: str) -> str:
    return f"<style>\n{''.join((files('resources') / 'report' / name).read_text('utf-8') for name in names)}</style>"


def _top(document: Document) -> str:
    title, byline, subtitle = map(_text, (document.title, document.byline, document.subtitle))
    return f'<h1>{title}</h1><p>{byline}</p><p class="quiet">{subtitle}</p>\n'


def _body(document: Document, images: Sequence[str], downloads: bool) -> str:
    numbered = enumerate(images, 1)
    return "\n".join(_block(block, place, numbered, downloads) for place, block in enumerate(document.blocks))


def _block(block: Block, place: int, images: Iterator[tuple[int, str]], downloads: bool) -> str:
    match block:
        case str():
            return f"<p>{_text(block)}</p>"
        case Answer():
            return f"<p><b>{_text(block.question)}</b> {_text(block.text)}</p>"
        case Heading():
            tag = "h3" if block.minor else "h2"
            return f'<{tag} id="part{place}">{_text(block.text)}</{tag}>'
        case Bullets():
            warnings = (f'<p class="warning"><b>Warning.</b> {_text(i.text)}</p>' for i in block.items if i.warning)
            items = "".join(f"<li>{_text(item.text)}</li>" for item in block.items if not item.warning)
            return "".join(warnings) + (f"<ul>{items}</ul>" if items else "")
        case Code():
            return f"<pre>{_text(block.text)}</pre>" + (_download(block) if downloads and block.file_name else "")
        case Table():
            return _table(block)
    number, image = next(images)
    caption = f'<p class="quiet"><b>Figure {number}. {_text(block.title)}.</b> {_text(block.caption)}</p>'
    return f'<div class="figure"><p>{image}</p>{caption}</div>'


def _table(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in table.numeric()]

    def row(tag: str, cells: Sequence[str]) -> str:
        wraps = (' class="short"' * (tag == "td" and len(cell) <= _SHORT_CELL) for cell in cells)
        tagged = (f'<{tag} align="{s}"{w}>{_text(c)}</{tag}>' for s, w, c in zip(sides, wraps, cells, strict=True))
        return f"<tr>{''.join(tagged)}</tr>\n"

    body = "".join(row("td", cells) for cells in table.shown())
    caption = f'<p class="quiet">{_text(table.caption)}</p>' if table.caption else ""
    return f'<table width="99%"><thead>{row("th", table.columns)}</thead><tbody>{body}</tbody></table>{caption}'


def _download(code: Code) -> str:
    address, name = f"data:text/plain;base64,{b64encode(code.text.encode()).decode()}", _text(code.file_name)
    return f'<p class="download"><a download="{name}" href="{address}">Save {name}</a></p>'


def _inline(svg: str, title: str) -> str:
    """Prepare an SVG for a page, without the prologue and without the groups' ids, which every figure repeats."""
    drawing = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]).removeprefix("<svg")
    return f'<svg role="img" aria-label="{_text(title)}"{drawing}'


def _text(text: str) -> str:
    return html.escape(visible(text))
