"""Reading a table from a workbook."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.diagnostics import warning
from engine.errors import InputError
from engine.jobs import Job, Progress
from engine.runs.files.columns import collect
from engine.runs.files.grid import Grid
from engine.runs.files.layout import names_in
from engine.runs.files.spelling import Row, is_number
from engine.runs.files.unfolding import plain_layout, unfold
from engine.runs.limits import BYTES, COLUMNS, ROWS, SHEET_CELLS
from engine.runs.options import ImportOptions
from engine.runs.table import Raw, Source
from engine.wording import listed, quoted

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
_HEAD_ROWS = 200
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)\b(?!-)([^<>]*+)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,18})""")


def read_workbook(stream: BinaryIO, source: Source, options: ImportOptions) -> Job[Raw]:
    file = source.name
    try:
        stream.seek(0)
        if stream.read(4) == SIGNATURES[0]:
            yield from _check_unpacked_size(stream, file)
        stream.seek(0)
        sheet, sheets, others = _choose_sheet(CalamineWorkbook.from_filelike(stream), options.sheet, file)
    except BaseException as error:
        damaged = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeError)
        if isinstance(error, damaged) or type(error).__name__ == "PanicException":  # the reader is written in Rust
            raise InputError(f"{file} is not a readable workbook ({error}). Save it again as xlsx or CSV.") from error
        raise

    ROWS.check(sheet.height - _HEAD_ROWS, file)
    COLUMNS.check(sheet.width, file)
    rows = _rows(sheet)
    head = list(islice(rows, _HEAD_ROWS))
    first_lines = tuple("\t".join(names_in(cells[:50]))[:300] for _, cells in head[:12])
    layout, head = unfold(head, rows, file) or (plain_layout(head, options.header_line, file), head)
    if others:
        text = f"{file}: read sheet {quoted(sheet.name)}. You can choose {listed(others)} instead."
        layout.notes.append(warning("other_sheets", text, "sheet"))
    grid = Grid(layout, head, file, "", options)
    for _ in grid.fill(chain(head, rows)):
        yield Progress(f"Reading {file}", grid.rows / sheet.height)
    found = {"sheet": sheet.name, "sheets": sheets, "first_lines": first_lines}
    return (yield from collect(grid, source.model_copy(update=found), options))


def _choose_sheet(book: CalamineWorkbook, wanted: str | None, file: str) -> tuple[Any, tuple[str, ...], list[str]]:
    """The wanted sheet or the one with most rows of numbers; every sheet's name; and the others that hold numbers."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is not None and wanted not in names:
        raise InputError(f"{file} has no sheet {quoted(wanted)}. Its sheets are {listed(names, 20)}.")
    best, sizes = None, {}
    for name in (
        [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] if wanted is None else [wanted]
    ):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height:
            numbers = sum(any(map(is_number, cells[:20])) for _, cells in islice(_rows(sheet), _HEAD_ROWS))
            sizes[name] = (numbers > 2) * sheet.height
            best = sheet if best is None or sizes[name] > sizes[best.name] else best
    if best is None:
        raise InputError(f"{file} is empty{f' in sheet {quoted(wanted)}' if wanted else ''}. Export the runs again.")
    return best, names, [quoted(name) for name, size in sizes.items() if size and name != best.name]


def _rows(sheet: Any) -> Iterator[Row]:
    """Rows from the top of the sheet. Whole numbers, dates and truth values pass as text."""
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if any(cell != "" for cell in cells):
            yield line, [cell if type(cell) is float else str(cell) for cell in cells]


def _check_unpacked_size(stream: BinaryIO, file: str) -> Job[None]:
    """Refuse a workbook too large to load: the reader makes room for every cell up to the farthest one."""
    with zipfile.ZipFile(stream) as archive:
        BYTES.check(sum(member.file_size for member in archive.infolist()), file)
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise InputError(f"{file} is an archive, not an xlsx or ods workbook. Unpack it, or save it as xlsx.")
        for member in archive.infolist():
            measure = _ods_cells if member.filename == "content.xml" else _xlsx_cells
            for cells in measure(_pieces(archive, member)):
                SHEET_CELLS.check(cells, file)
                yield Progress(f"Checking {file}")


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Unpacked XML, cut between tags."""
    rest = b""
    with archive.open(member) as xml:
        while piece := xml.read(2**19):
            whole, mark, last = (rest + piece).rpartition(b">")
            rest = last[-4096:]
            yield whole + mark


def _xlsx_cells(pieces: Iterator[bytes]) -> Iterator[int]:
    rows = columns = 0
    for piece in pieces:
        if cells := _XLSX_CELL.findall(piece):
            letters = max({letters.upper() for letters, _ in cells}, key=lambda letters: (len(letters), letters))
            columns = max(columns, sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])))
            rows = max(rows, max(int(row) for _, row in cells))
        yield rows * columns


def _ods_cells(pieces: Iterator[bytes]) -> Iterator[int]:
    """Keep a running count of an ODS file's cells. All sheets count together, since they are loaded together."""
    earlier = row = column = rows = columns = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(match[1]) if (match := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"-row":
                row, column = row + repeats, 0
            elif tag == b"-cell":
                column += repeats
                if b"value" in attributes:
                    rows, columns = row, max(columns, column)
            else:
                earlier, row, rows, columns = earlier + rows * columns, 0, 0, 0
        yield earlier + rows * columns
