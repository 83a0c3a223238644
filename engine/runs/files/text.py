"""Reading a table from delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

from charset_normalizer import from_bytes

from engine.arrays import Array
from engine.errors import InputError
from engine.jobs import Job, Progress, read_ahead
from engine.runs.files.columns import collect
from engine.runs.files.grid import Grid
from engine.runs.files.labels import Coded
from engine.runs.files.spelling import Row, is_number
from engine.runs.files.unfolding import HEAD_ROWS, plain_layout, unfold
from engine.runs.limits import COLUMNS, LINE
from engine.runs.options import ImportOptions
from engine.runs.table import Raw, Source

HEAD_SIZE = 2**19  # characters
BLOCK_SIZE = 2**22
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LONE_NUMBER = re.compile(r"(?<![^;\t |])[-+]?\d+([.,]\d+)?([de][-+]?\d+)?(?![^;\t |])", re.I)
_WRAPPED = re.compile(r'^"((?:[^"\n]|"")*+)"[;,]*$', re.M)  # a spreadsheet saved a whole line as one cell


def read_text(stream: BinaryIO, source: Source, excerpt: bytes, options: ImportOptions) -> Job[Raw]:
    """Read delimited text. `excerpt` is the part of the file that best shows its encoding."""
    encoding = options.encoding or _encoding(excerpt, source.name)
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    try:
        with io.TextIOWrapper(stream, encoding) as text:
            blocks = _blocks(text, source.name)
            head = next(blocks, "").removeprefix("\ufeff")
            first_lines = tuple(line[:300] for line in head.split("\n", 12)[:12])
            if _is_wrapped(head):
                head, blocks = _unwrapped(head), map(_unwrapped, blocks)
            separator = options.separator or _separator(head)
            update = {"encoding": encoding, "separator": separator, "first_lines": first_lines}
            filling = _fill(head, blocks, separator, source.name, options)
            for grid in filling:  # noqa: B007
                yield Progress(f"Reading {source.name}", stream.tell() / size)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{source.name} cannot be read as {encoding} ({error}). Give its encoding.", "encoding"
        ) from error
    return (yield from collect(grid, source.model_copy(update=update), options))


def _encoding(excerpt: bytes, file: str) -> str:
    """Choose the strictest encoding that fits, since tables of numbers are too unlike prose to be scored."""
    matches = from_bytes(excerpt, cp_isolation=_ENCODINGS, threshold=10)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise InputError(
            f"{file} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV, or give its encoding.", "encoding"
        )
    return match.encoding


def _blocks(text: TextIO, file: str) -> Iterator[str]:
    """Pieces that end with a line, and outside quotes."""
    size = HEAD_SIZE
    while block := text.read(size):
        rest = text.readline(LINE.most + 1)
        LINE.check(len(rest), file)
        block += rest
        if '"' in block and block.count('"') % 2:
            for _ in range(100):  # a quoted cell may hold line breaks, but a lone quote may also be an inch sign
                block += (rest := text.readline(LINE.most))
                if rest.count('"') % 2:
                    break
        yield block
        size = BLOCK_SIZE


def _telling_lines(head: str) -> list[str]:
    """The last lines of the head, which are past any preamble."""
    lines = [line for line in head.split("\n", HEAD_ROWS)[:HEAD_ROWS] if line.strip(' \t,;"`')]
    lines = [line for line in lines if not line.startswith(("#", "%"))] or lines
    return lines[len(lines) // 2 if len(lines) > 4 else 0 :][-30:]


def _is_wrapped(head: str) -> bool:
    lines = _telling_lines(head)
    wrapped = [match[1] for line in head.split("\n", 30)[:30] if (match := _WRAPPED.fullmatch(line))]
    header_too = any(
        re.search(r"[^\W\d].*[,;\t]|[,;\t].*[a-df-z]", line, re.I) for line in (text[:300] for text in wrapped)
    )
    return header_too and all(map(_WRAPPED.fullmatch, lines))


def _unwrapped(block: str) -> str:
    return _WRAPPED.sub(lambda match: match[1].replace('""', '"'), block)


def _separator(head: str) -> str:
    from clevercsv import Sniffer

    lines = (" ".join(filter(None, line[:1000].split(" "))) for line in _telling_lines(head))
    # The sniffer would split numbers at their decimal commas, so it is shown plainer ones.
    sample = "\n".join(line if _LONE_NUMBER.fullmatch(line) else _LONE_NUMBER.sub("1", line) for line in lines)
    dialect = Sniffer().sniff(sample.replace("\0", ""), delimiters=",;\t |") if sample else None
    return dialect.delimiter if dialect and dialect.delimiter else ";"  # one column: any unused mark will do


def _rows(block: str, first_line: int, separator: str, file: str) -> Iterator[Row]:
    lines = block.removesuffix("\n").split("\n")
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if reader.line_num + first_line - line > 1 and _swallowed_runs(cells, separator):
                raise csv.Error("a quote is never closed")
            yield line, list(cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"{file}, line {line} cannot be read: {error}. Check its quotes.") from error


def _swallowed_runs(cells: list[str], separator: str) -> bool:
    run = re.compile(rf"\d{re.escape(separator)} *[-\d]")
    return any(run.search(cell.partition("\n")[2]) for cell in cells)


def _fill(head: str, blocks: Iterator[str], separator: str, file: str, options: ImportOptions) -> Iterator[Grid]:
    """Yield the same grid after each step of filling it."""
    head_lines = head.split("\n", HEAD_ROWS)[:HEAD_ROWS]
    if separator != " ":
        COLUMNS.check(max(line.count(separator) for line in head_lines) // 10, file)  # names may hold separators
    rows = _rows(head, 1, separator, file)
    first_rows = list(islice(rows, HEAD_ROWS))
    line = 1 + head.count("\n")
    rest = chain(rows, (row for block in map("".join, [blocks]) for row in _rows(block, line, separator, file)))
    if unfolded := unfold(first_rows, rest, file):
        layout, first_rows = unfolded
    else:
        layout = plain_layout(first_rows, options.header_line, file, head.split("\n") if separator == " " else None)
    grid, rows = Grid(layout, first_rows, file, separator, options), chain(first_rows, rows)
    yield from grid.fill(rows)
    for block, columns in read_ahead(lambda block: (block, _regular_columns(block, separator, grid)), blocks):
        if columns:
            grid.add_columns(line, columns)
            yield grid
        else:
            yield from grid.fill(_rows(block, line, separator, file))
        line += block.count("\n")


def _regular_columns(block: str, separator: str, grid: Grid) -> list[Array | Coded] | None:
    """Parse a block in which every line is a complete run, or give None: the fast way through a long file."""
    if '"' in block or "\0" in block or grid.width > 600 or separator == grid.decimal or not separator.isascii():
        return None
    import pandas as pd

    try:
        frame = pd.read_csv(
            io.BytesIO(block.encode()),
            sep=r"\s+" if separator == " " else separator,
            decimal=grid.decimal,
            header=None,
            dtype=dict.fromkeys(list(grid.spellings), object),
            na_filter=False,
            skip_blank_lines=False,
            low_memory=False,
        )
    except ValueError, OverflowError:
        return None
    columns = [_column(values) for _, values in frame.items()]
    ends = [cell for end in (columns[0], columns[-1]) if isinstance(end, Coded) for cell in end.cells]
    is_regular = len(columns) == grid.width and all(map(is_number, ends))  # a blank, short or comment line shows there
    return columns if is_regular else None


def _column(values: Any) -> Array | Coded:
    if values.dtype.kind in "iuf":
        return values.to_numpy(float)
    codes, cells = values.factorize(use_na_sentinel=False)
    return Coded(list(map(str, cells)), codes)
