"""Turning a number that the user points at into a placeholder, or into the way to find a result."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from engine.errors import InputError
from engine.inputs.families import Uniform
from engine.inputs.marginals import Marginal
from engine.inputs.tabulated import Discrete
from engine.simulators.external.placeholders import Placeholder
from engine.simulators.external.reading import Reading, table_below
from engine.simulators.external.run import RunError
from engine.simulators.external.words import NUMBER, is_finite, number_in, words

_MOST_LINES = 200  # that are searched for a label
_SMALL_COUNT = 20


def number_at(text: str, start: int, end: int) -> tuple[int, int]:
    """Find the span of the number at the cursor. A selection of just a number, perhaps with spaces, stands as it is."""
    first = text.rfind("\n", 0, start) + 1
    selected = text[start:end]
    if " " in selected and is_finite(selected.strip(" ")):
        return start, end
    for found in re.compile(rf"(?<![A-Za-z_]){NUMBER}").finditer(text, first, _line_end(text, start)):
        if found.start() <= start and end <= found.end():
            is_part = is_finite(selected) and found[0].count(".") and text[found.end() : found.end() + 1] == "."
            return (start, end) if is_part else found.span()
    if is_finite(selected):  # one of several fields that touch
        return start, end
    raise InputError("Click on a number first, or select it.")


def _line_end(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def as_input(text: str, span: tuple[int, int], name: str) -> tuple[Placeholder, Marginal]:
    """Make the placeholder for a number in a deck, and a first guess at its law: a tenth on either side."""
    start, end = span
    word, line = text[start:end], text[text.rfind("\n", 0, start) + 1 : _line_end(text, start)]
    value, is_whole = number_in(word.strip()) or 0.0, word.strip().lstrip("+-").isdecimal()
    touches = re.search(r"[\d.]", text[max(start - 1, 0) : start] + text[end : end + 1])
    is_fixed = " " in word or touches or ("  " in line.rstrip() and not re.search(r"[,=]", line))
    if is_whole and abs(value) <= _SMALL_COUNT:
        return Placeholder(name, f"{len(word)}d" * bool(is_fixed)), Discrete(values=(value, value + 1, value + 2))
    low, high = (float(f"{each:.6g}") for each in sorted([0.9 * value, 1.1 * value or 1]))
    return Placeholder(name, ".8g" if not is_fixed else f"{len(word)}{'.0f' * is_whole}"), Uniform(low=low, high=high)


def as_result(text: str, span: tuple[int, int], name: str, file: str) -> Reading:
    """Find the nearest label that leads to a number."""
    for label, end in _labels_before(text, span[0]):
        for word in 0, sum(1 for _ in words(text, end, span[1])):
            with suppress(RunError, ValueError):
                if (reading := Reading(name, label, "", file, word)).locate(text).end() == span[1]:
                    return reading
    raise InputError("No label leads to that number alone: the same text comes again below. Mark its last occurrence.")


def as_series(text: str, span: tuple[int, int], name: str, file: str) -> Reading:
    """Take a number's whole column, against the first rising column that is more than a count of the rows."""
    column = sum(1 for _ in words(text, text.rfind("\n", 0, span[0]) + 1, span[1]))
    for label, end in _labels_before(text, text.rfind("\n", 0, span[0]) + 1):
        rows = [[number_in(word) or 0 for word in row] for row in table_below(text[end:].splitlines()[bool(label) :])]
        steps = [{b - a for a, b in pairwise(own)} for own in zip(*rows, strict=False)]
        rising = [n for n, own in enumerate(steps, 1) if n != column and own and min(own) > 0]
        if time := min(rising, key=lambda n: steps[n - 1] == {1}, default=0):
            return Reading(name, label, "", file, column, time)
    raise InputError("That number is not in a table with a rising column of times.")


def _labels_before(text: str, place: int) -> Iterator[tuple[str, int]]:
    """Offer labels, nearest first, with where each ends: a line's last words, its first, and then the whole of it."""
    end = place
    for _ in range(_MOST_LINES):
        line = text[(start := text.rfind("\n", 0, end) + 1) : end]
        pieces = list(re.finditer(r"[^\W\d](?:(?![ =:.]{2}|[ =:][-+.]?\d)[^=:\t\r])*", line))
        for piece in (each for each in (*pieces[-1:], *pieces[:1]) if re.search(r"[^\W\d]{2}|^\w$", each[0])):
            yield piece[0].rstrip(), start + piece.start() + len(piece[0].rstrip())
        if end != place and re.search(r"[^\W\d]{2}", line):
            yield " ".join(line.split()), start + len(line.rstrip())
        if not start:
            yield "", 0
            return
        end = start - 1
