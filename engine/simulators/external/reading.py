"""Finding an output by its label or by a pattern. What cannot be read fails the run: no other number stands in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile
from pathlib import PurePath

from engine.simulators.external.run import RunError
from engine.simulators.external.words import is_finite, number_in, words

_FILLER = re.compile(r"(?:[ \t:=]|\.(?!\d)|(?<=\.)\.|-{2,}>?(?![\d.])|->|[\[(][^\])\d*\n]*[\])])*")
_CUT_SHORT = re.compile(r"#|[eEdD][-+]?\d|[-+]\d{3}(?![\d.])")  # what follows only a part of a number
_SPECIFICATION = re.compile(r"(?P<name>[^@#]+)(?:@(?P<file>[^#]+))?(?:#(?P<word>\d+)(?:/(?P<time>\d+))?)?")
_MOST_HEADINGS = 10  # lines between a label and its table


@dataclass(frozen=True)
class Reading:
    """Where a program gives one output, or one series.

    Attributes
    ----------
    after
        A label. The output is the number after its last occurrence.
    match
        In place of a label, a regular expression. The output is its group, in the last match. With a further group
        named t, every match is a step of a series.
    file
        A file in the run's folder; by default, the command's output file, or else the printed text.
    word
        Which word after the label to take, if not the first; it may be on a later line.
    time
        Makes a series from the table below the label: this column holds the times, and column `word` the values.
    """

    name: str
    after: str = ""
    match: str = ""
    file: str = ""
    word: int = 0
    time: int = 0

    def __post_init__(self) -> None:
        if not self.name.strip() or (self.after and self.match) or not (self.after.strip() or self.match or self.word):
            raise ValueError("give the output a name, and either a label or a pattern")
        if min(self.word, self.time) < 0 or (self.time and not self.word) or (self.match and self.word):
            raise ValueError("words and columns count from 1, and go with a label")
        if PurePath(self.file).anchor or ".." in PurePath(self.file).parts:
            raise ValueError("give a file inside the run's own folder")
        try:
            pattern = re.compile(self.match or "()")
        except re.error as error:
            raise ValueError(f"the pattern is not a regular expression: {error}") from error
        if pattern.groups != 1 + ("t" in pattern.groupindex):
            raise ValueError("put one group, in round brackets, around the number in the pattern")

    @classmethod
    def parse(cls, text: str, is_pattern: bool = False) -> Reading:
        """Read NAME[@FILE][#WORD[/TIME]]=LABEL, or the same with a pattern."""
        head, equals, what = text.partition("=")
        if not equals or not (parts := _SPECIFICATION.fullmatch(head.strip())):
            raise ValueError("write the output's name, an equals sign, and its label or pattern")
        place = parts["file"] or "", int(parts["word"] or 0), int(parts["time"] or 0)
        return cls(parts["name"].strip(), "" if is_pattern else what, what if is_pattern else "", *place)

    def read(self, text: str) -> dict[str, float]:
        if self.match:
            return self._by_pattern(text)
        if self.time:
            return self._series(self._rows(text))
        return {self.name: self._number(self.locate(text)[0])}

    def locate(self, text: str) -> re.Match[str]:
        """Find the word that the label points to."""
        start = self._labels(text)[-1]
        if self.word:
            found = next(islice(words(text, start), self.word - 1, None), None)
        else:
            filler = _FILLER.match(text, start)
            found = next(words(text, filler.end() if filler else start), None)
            if found and "\n" in (between := text[start : found.start()]):  # it may stand alone below a heading
                is_alone = len(list(words(text[found.start() :].partition("\n")[0]))) == 1
                found = found if is_alone and not between.strip() else None
            if found and "." not in found[0] and re.match(r",\d", text[found.end() : found.end() + 2]):
                raise RunError(f"gave {self.name} with a comma, which may mark decimals or thousands")
        if not found:
            raise RunError(f"gave nothing after {self.after!r}, the label of {self.name}")
        return found

    def _labels(self, text: str) -> list[int]:
        """Find where the label ends, however it is spaced, but not within a longer word."""
        if not (parts := self.after.split()):
            return [0]
        start, end = r"(?<!\w)" * parts[0][0].isalnum(), r"(?!\w)" * parts[-1][-1].isalnum()
        if not (found := [m.end() for m in re.finditer(start + r"[ \t]+".join(map(re.escape, parts)) + end, text)]):
            raise RunError(f"did not write {self.after!r}, the label of {self.name}")
        return found

    def _number(self, word: str) -> float:
        if not is_finite(word):
            raise RunError(f"gave {word[:40]!r} for {self.name}, which is not a finite number")
        return number_in(word) or 0.0

    def _by_pattern(self, text: str) -> dict[str, float]:
        pattern = re.compile(self.match, re.M)
        if not (matches := list(pattern.finditer(text))):
            raise RunError(f"wrote nothing that matches the pattern of {self.name}")
        if (opening := _opening(self.match)) and opening.search(text, matches[-1].end()):
            raise RunError(f"last wrote {self.name} in a form that its pattern does not match")
        group = 1 + (pattern.groupindex.get("t") == 1)

        def word(match: re.Match[str]) -> str:
            rest = _CUT_SHORT.match(text, match.end(group))
            return (match[group] or "").strip() + ("…" if rest else "")

        if "t" in pattern.groupindex:
            return self._series([((match["t"] or "").strip(), word(match)) for match in matches])
        return {self.name: self._number(word(matches[-1]))}

    def _rows(self, text: str) -> list[tuple[str, str]]:
        """Take the last table's times and values, with those of its earlier pages."""
        rows: list[tuple[str, str]] = []
        starts = self._labels(text)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            page = list(table_below(text[start:end].splitlines()[bool(self.after) :]))
            if any(len(row) < max(self.word, self.time) for row in page):
                raise RunError(f"wrote a table of {self.name} with too few columns")
            own = [(row[self.time - 1], row[self.word - 1]) for row in page]
            goes_on = rows and own and (number_in(own[0][0]) or 0) > (number_in(rows[-1][0]) or 0)
            rows = rows + own if goes_on else own
        if not rows:
            raise RunError(f"wrote no table below {self.after!r}, the label of {self.name}")
        return rows

    def _series(self, rows: list[tuple[str, str]]) -> dict[str, float]:
        times = (repr(self._number(time)).removesuffix(".0") for time, _ in rows)
        return {f"{self.name}[t={time}]": self._number(word) for time, (_, word) in zip(times, rows, strict=True)}


def table_below(lines: list[str]) -> Iterator[list[str]]:
    """Give the words of the first rows of numbers among some lines. A field that overflowed is part of its row."""

    def is_row(row: list[str]) -> bool:
        return bool(row) and (number_in(row[0]) is not None or row[0].startswith("***")) and any(map(is_finite, row))

    rows = ([word[0] for word in words(line)] for line in lines)
    first = list(dropwhile(lambda row: not is_row(row), islice(rows, _MOST_HEADINGS)))
    return takewhile(is_row, (row for part in (first, rows) for row in part)) if first else iter(())


def _opening(pattern: str) -> re.Pattern[str] | None:
    """Compile the part of a pattern before its groups, if that holds a label."""
    group = re.search(r"(?<!\\)\((?!\?(?!P<))", pattern)
    opening = pattern[: group.start()] if group else ""
    try:
        return (
            re.compile(opening, re.M)
            if re.search(r"[^\W\d]{2}", re.sub(r"\\.|\[.*?\]|\(\?\w+", " ", opening))
            else None
        )
    except re.error:
        return None
