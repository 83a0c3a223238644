"""Where a table's names, units and runs are, among titles and comments."""

import re
from dataclasses import dataclass, field
from statistics import median_high

from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.runs.files.spelling import MISSING, TRUTH, Cell, Row, is_missing, is_number, tidy
from engine.runs.limits import COLUMNS
from engine.wording import counted, number_text, numbered

_UNIT = re.compile(
    r"[\[(].*[\])]|[-–—1]|.*[/^°%²³·].*|[kMGcmµμun]?(m|s|g|N|Pa|J|W|V|A|Hz|K|l|L|mol|Nm|Wh|Sv)\d?"
    r"|units?|deg[CF]?|rad|min|sec|h|hr|yr|(day|year|hour)s?|bar|psi|ksi|kips?|ft|in|lbf?|rpm|ppm|C|t|USD|EUR|[$€£]"
)
_SPACED_NAME = re.compile(r"\S+(?: [\[(][^\])]*[\])])*")


@dataclass
class Layout:
    """A table's names and units, and where its runs begin. A nameless column has the name ""."""

    names: list[str]
    header_line: int
    last_line: int  # runs begin after this line
    units: list[str] = field(default_factory=list)
    numbers_first: bool = False  # so that a line beginning with a word is no run
    exporter: str = ""
    notes: list[Diagnostic] = field(default_factory=list)


def extent(cells: list[Cell]) -> int:
    """The number of cells, not counting empty ones at the end."""
    count = len(cells)
    while count and not str(cells[count - 1]).strip():
        count -= 1
    return count


def names_in(cells: list[Cell]) -> list[str]:
    return [number_text(cell) if isinstance(cell, float) else " ".join(tidy(cell).split()) for cell in cells]


def is_comment(cells: list[Cell]) -> bool:
    first = str(cells[0]).strip()
    return first.startswith(("#", "%", "//")) and not MISSING.fullmatch(first)


def some_rows(rows: list[Row], cells: int = 4000) -> list[Row]:
    """Evenly spread rows, few enough to study cell by cell."""
    return rows[:: 1 + len(rows) * len(rows[-1][1]) // max(cells, 5 * len(rows[-1][1]))] if rows else []


def find_layout(head: list[Row], header_line: int | None, file: str, spaced_lines: list[str] | None = None) -> Layout:
    """Study the first rows. `spaced_lines` is their text, if spaces separate the cells and so may cut a name."""
    rows = [row for row in head if extent(row[1])]
    if not rows:
        raise InputError(f"{file} is empty. Export the runs again.")
    COLUMNS.check(max(extent(cells) for _, cells in rows), file)
    body = [row for row in rows if not is_comment(row[1]) and row[0] > (header_line or 0)]
    body = body if len(body) > 1 or not is_comment(rows[-1][1]) else rows  # labels such as "#1" are no comments
    shape = _Shape(some_rows(body[len(body) // 2 :] or rows))

    start = next((index for index, row in enumerate(rows) if shape.is_run(row[1])), None)
    above = [shape.as_names(row, spaced_lines) for row in (rows[:50] if start is None else rows[: start + 1])]
    if header_line:
        header = next((shape.as_names(row, spaced_lines) for row in rows if row[0] == header_line), None)
        if header is None:
            raise InputError(f"{file} has no names on line {header_line}. Give another header line.", "header_line")
    elif start is None:
        header = None if header_line == 0 else next((row for row in above if shape.is_header(row[1])), above[0])
    else:
        header = None if header_line == 0 else _choose_header(rows, above, shape, file)

    if header is None:
        width = max(extent(cells) for _, cells in rows[start or 0 :] if not is_comment(cells) or cells is rows[-1][1])
        layout = Layout([""] * min(width, shape.length), 0, rows[start or 0][0] - 1)
    else:
        layout = Layout(names_in(header[1]), header[0], header[0])
        below = next((shape.as_names(row, None) for row in rows if row[0] > header[0]), None)
        if below and shape.is_units(below[1]):
            layout.units, layout.last_line = [tidy(cell).strip("[]()-–— ") for cell in below[1]], below[0]
    layout.numbers_first = 0 in shape.numeric
    first_line = layout.header_line or layout.last_line + 1
    if titles := [line for line, cells in rows if line < first_line and not is_comment(cells)]:
        layout.notes.append(warning("skipped_lines", f"{file}: skipped {numbered('line', titles)} above the table."))
    return layout


class _Shape:
    """What a run looks like, learnt from rows that are surely past any preamble."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = median_high(extent(cells) for _, cells in rows)
        self.length = max(len(cells) for _, cells in rows)
        self.numeric = []
        self.filled = 0
        for j in range(self.width):
            present = [cells[j] for _, cells in rows if j < len(cells) and not is_missing(tidy(cells[j]))]
            self.filled += bool(present)
            if 2 * sum(is_number(cell) or tidy(cell).lower() in ("true", "false") for cell in present) > len(present):
                self.numeric.append(j)

    def count(self, cells: list[Cell]) -> tuple[int, int]:
        """How many numbers, and how many words, stand where a run has numbers."""
        present = [cells[j] for j in self.numeric if j < len(cells) and not is_missing(tidy(cells[j]))]
        numbers = sum(is_number(cell) or (len(text := tidy(cell)) > 1 and text.lower() in TRUTH) for cell in present)
        return numbers, len(present) - numbers

    def is_run(self, cells: list[Cell]) -> bool:
        if is_comment(cells) and (0 in self.numeric or extent(cells) != self.width):
            return False
        numbers, words = self.count(cells)
        return numbers > words and 2 * len(cells) > self.width

    def is_header(self, cells: list[Cell]) -> bool:
        filled = sum(bool(tidy(cell)) for cell in cells)
        return len(cells) >= self.width and filled >= self.filled - (not tidy(cells[0]))

    def is_sparse_header(self, cells: list[Cell]) -> bool:
        """Whether a row has the table's cells, and names most of its columns of numbers."""
        return self.width <= len(cells) <= self.length and self.count(cells)[1] > max(0.75 * len(self.numeric), 4)

    def is_units(self, cells: list[Cell]) -> bool:
        texts = [text for j in self.numeric if j < len(cells) and (text := tidy(cells[j]))]
        if not texts or any(is_number(text) and text != "1" for text in texts) or set(texts) == {"1"}:
            return False
        return 3 * sum(bool(_UNIT.fullmatch(text)) and not MISSING.fullmatch(text) for text in texts) >= len(
            texts
        ) and not self.is_run(cells)

    def as_names(self, row: Row, spaced_lines: list[str] | None) -> Row:
        """A row without its comment mark, and with names such as "Peak load (kN)" put together again."""
        line, cells = row
        if spaced_lines and len(cells) > self.width:
            text = spaced_lines[line - 1].strip().lstrip("#% ")
            for names in (re.split(r"\s{2,}", text), _SPACED_NAME.findall(text)):
                if len(names) == self.width:
                    return line, list(names)
        if is_comment(cells):
            return line, [str(cells[0]).strip().lstrip("#%/ ") or cells[0], *cells[1:]]
        return row


def _choose_header(rows: list[Row], leading: list[Row], shape: _Shape, file: str) -> Row | None:
    """Choose the header's row, if any. `leading` holds the rows as names, up to the first that is mostly numbers."""
    *above, first = leading
    runs = rows[len(above) :]
    wordy = [row for row in above if shape.is_header(row[1]) and shape.count(row[1])[1]]
    comments = {line for line, cells in rows[: len(above)] if is_comment(cells)}
    candidates = [row for row in wordy if row[0] not in comments] or [
        row for row in wordy[-2:] if extent(row[1]) <= shape.length and not tidy(row[1][0]).endswith(":")
    ]
    if not candidates and above and above[-1][0] in comments and shape.is_sparse_header(above[-1][1]):
        return above[-1]
    if candidates:
        return candidates[-2 if len(candidates) > 1 and _is_below(candidates[-2], candidates[-1], shape) else -1]
    if shape.count(first[1])[1] or _numbers_columns(first[1], runs[1:]):  # names that are mostly numbers
        return first
    if not above or above[-1][0] < first[0] - 1 or above[-1][0] in comments:
        return None
    line, cells = above[-1]
    if len(cells) == shape.width - 1 and len(cells) > 1 and _are_row_labels([str(row[1][0]) for row in runs]):
        return line, ["", *cells]  # R leaves out the name of its row labels
    if len(cells) >= shape.width and 2 * sum(bool(tidy(cell)) for cell in cells) >= shape.width:
        return line, cells
    raise InputError(
        f"{file}, line {line} has {counted(extent(cells), 'name')}, but the runs below have "
        f"{counted(shape.width, 'value')}. Name every column; or set the header line to 0 if that is a title; "
        "or make the separator a semicolon if the commas are decimal marks.",
        "header_line",
        "separator",
    )


def _are_row_labels(texts: list[str]) -> bool:
    if is_number(texts[0]):
        return texts == [str(number + 1) for number in range(len(texts))]
    return len(set(texts)) == len(texts)


def _is_below(upper: Row, lower: Row, shape: _Shape) -> bool:
    """Whether the lower of two rows of words holds units, or is a run with a mistyped value."""
    if len(set(map(tidy, upper[1]))) < len(set(map(tidy, lower[1]))):
        return False
    return shape.is_units(lower[1]) or (shape.count(lower[1])[0] > 0 == shape.count(upper[1])[0])


def _numbers_columns(cells: list[Cell], below: list[Row]) -> bool:
    """Whether a row is the "0,1,2" that pandas writes for nameless columns."""
    texts = [str(cell) for cell in cells if cell != ""]
    whole_numbers_below = all(str(cell).isdecimal() for _, row in below[:5] for cell in row)
    return len(texts) > 1 and texts == [str(j) for j in range(len(texts))] and not whole_numbers_below
