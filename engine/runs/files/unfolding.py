"""Files that are no plain table, turned into one: ANSYS's logs, NetLogo's spreadsheets and SimLab's samples."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, groupby, islice, takewhile

from engine.diagnostics import warning
from engine.errors import InputError
from engine.runs.files.exporters import NETLOGO_RUN, NETLOGO_STEP
from engine.runs.files.layout import Layout, extent, find_layout, is_comment, names_in
from engine.runs.files.spelling import Cell, Row, tidy
from engine.runs.limits import COLUMNS
from engine.wording import counted

HEAD_ROWS = 1000
_ANSYS_PARAMETER = re.compile(r"(P\d+) - (.*?)(?: \[(.*)\])?")
_NETLOGO_DATA = ("[all run data]", "[initial & final values]", "[final value]", "[final values]")


def unfold(head: list[Row], rest: Iterable[Row], file: str) -> tuple[Layout, list[Row]] | None:
    """Give the layout and every run of such a file. For any other give None, and leave the `rest` unread."""
    rows = (row for row in chain(head, rest) if extent(row[1]))
    first = [names_in(cells[: extent(cells)]) for _, cells in head[:100] if extent(cells)]
    if any(map(_is_ansys_header, first)) and any(str(cells[0]).startswith("DP ") for _, cells in head if cells):
        return _ansys(rows, file)
    if any(cells[0] == NETLOGO_RUN and all(map(str.isdecimal, cells[1:])) for cells in first[:30]):
        return _netlogo_spreadsheet(rows, file)
    counts = [cells[0] for cells in first[:4] if len(cells) == 1 and cells[0].isdecimal()]
    if len(counts) == 4 < len(first) and counts[0] == counts[3] == "0" and len(first[4]) == int(counts[2]) > 1:
        return _simlab(islice(rows, 4, None), int(counts[1]), int(counts[2]), file)
    return None


def plain_layout(head: list[Row], header_line: int | None, file: str, spaced_lines: list[str] | None = None) -> Layout:
    """The layout of any other file."""
    starts = {tidy(cells[0]): line for line, cells in reversed(head[:30]) if cells}
    if NETLOGO_RUN in starts:
        layout = find_layout(head, header_line or starts[NETLOGO_RUN], file)
        layout.notes = []
        return layout
    if not header_line and any(start.startswith("BehaviorSpace results") for start in starts):
        raise InputError(f"{file} holds BehaviorSpace's statistics or lists, not its runs. Export the table instead.")
    layout = find_layout(head, header_line, file, spaced_lines)
    if layout.header_line and layout.names[0] == "%":  # as Dakota heads its runs' numbers
        layout.names[0] = "eval_id"
    return layout


def _is_ansys_header(names: list[str]) -> bool:
    return names[0] == "Name" and all(re.fullmatch(r"P\d+", name) for name in names[1:] or [""])


def _ansys(rows: Iterator[Row], file: str) -> tuple[Layout, list[Row]]:
    """The design points that are still valid. In a log the header recurs and its columns can change."""
    described: dict[str, tuple[str, str]] = {}
    valid: list[tuple[int, dict[str, Cell]]] = []
    header: list[str] = []
    header_line = invalid = 0
    for line, cells in rows:
        if is_comment(cells):
            matches = (_ANSYS_PARAMETER.fullmatch(tidy(cell).lstrip("# ")) for cell in cells)
            described |= {match[1]: (f"{match[1]} - {match[2]}", match[3] or "") for match in matches if match}
            if "invalidated" in str(cells):
                invalid, valid = invalid + len(valid), []
        elif cells[0] == "Name" and _is_ansys_header(names := names_in(cells[: extent(cells)])):
            header, header_line = names, line
        elif extent(cells) > len(header):
            raise InputError(f"{file}, line {line} has more values than the header above it. Correct that line.")
        else:
            valid.append((line, dict(zip(header, cells, strict=False))))
    if not valid:
        raise InputError(f"{file}: a later change invalidated every design point. Update them and export again.")

    keys = list(dict.fromkeys(key for _, values in valid for key in values))
    COLUMNS.check(len(keys), file)
    titles, units = zip(*(described.get(key, (key, "")) for key in keys), strict=True)
    layout = Layout(list(titles), header_line, 0, list(units), exporter="ANSYS Workbench")
    if invalid:
        text = f"{file}: left out {counted(invalid, 'design point')} that the log says were invalidated."
        layout.notes.append(warning("invalidated_points", text))
    return layout, [(line, [values.get(key, "") for key in keys]) for line, values in valid]


def _netlogo_spreadsheet(rows: Iterator[Row], file: str) -> tuple[Layout, list[Row]]:
    """Each run has a block of columns: its parameters above, and below them a line for each step."""
    header_line, numbers = next(row for row in rows if tidy(row[1][0]) == NETLOGO_RUN)
    above: dict[str, list[Cell]] = {}
    for _, cells in rows:
        above[tidy(cells[0])] = cells + [""] * (len(numbers) - len(cells))
        if tidy(cells[0]) in _NETLOGO_DATA:
            break
    else:
        raise InputError(f"{file} holds no values of its runs. Export BehaviorSpace's table instead.")
    parameters = [NETLOGO_RUN, *takewhile(lambda name: not name.startswith("["), above)]
    above[NETLOGO_RUN], width = numbers, len(list(next(groupby(numbers[1:]))[1]))
    reporters, starts = names_in(cells[1 : 1 + width]), range(1, extent(numbers), width)
    uncounted = NETLOGO_STEP not in reporters
    runs = [
        (
            line,
            [*(above[name][start] for name in parameters), *[float(step)] * uncounted, *values[start : start + width]],
        )
        for step, (line, values) in zip(count(), rows)
        for start in starts
        if extent(values[start : start + width])
    ]
    return Layout([*parameters, *[NETLOGO_STEP] * uncounted, *reporters], header_line, 0), runs


def _simlab(rows: Iterator[Row], points: int, inputs: int, file: str) -> tuple[Layout, list[Row]]:
    """Four lines of counts come before the points. After them, each input's name stands below that of its law."""
    COLUMNS.check(inputs, file)
    runs = list(takewhile(lambda row: extent(row[1]) == inputs, islice(rows, points)))
    if len(runs) < points:
        raise InputError(f"{file} announces {counted(points, 'point')} but holds {len(runs):,}. Export it again.")
    lines = [" ".join(names_in(cells)).strip() for _, cells in rows]
    start = next((n + 1 for n, line in enumerate(lines) if line.endswith("Distributions:")), len(lines))
    worded = (list(group) for is_word, group in groupby(lines[start:], lambda line: line[0].isalpha()) if is_word)
    names = [group[1] for group in islice(worded, inputs) if len(group) > 1]
    names = names if len(names) == inputs else [f"x{j + 1}" for j in range(inputs)]
    return Layout(names, 1, 0, exporter="SimLab"), runs
