"""The words of a program's output, and which of them are numbers."""

import math
import re
from collections.abc import Iterator

# Fortran writes 1.5D+03, drops the letter from 0.12345+101, and may leave no space before a minus sign.
NUMBER = r"[-+]?(?:\d*\.\d+[-+]\d{3}(?![\d.])|(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?)"
WORD = re.compile(rf"{NUMBER}(?=[\s,;|=)\]%]|[-+]\d*\.\d|\.?(?:\s|$))|[^\s,;|=]+")
_WHOLE, _NOT_FINITE = re.compile(NUMBER), re.compile(r"[-+]?(nan|inf(inity)?)", re.I)


def words(text: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
    return WORD.finditer(text, start, len(text) if end is None else end)


def number_in(word: str) -> float | None:
    """Read a word that is a number, or plainly nan or inf."""
    if _WHOLE.fullmatch(word):
        return float(re.sub(r"[dD]|(?<=\d)(?=[-+])", "e", word))
    return float(word) if _NOT_FINITE.fullmatch(word) else None


def is_finite(word: str) -> bool:
    return (value := number_in(word)) is not None and math.isfinite(value)
