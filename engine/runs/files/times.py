"""Dates and durations as numbers, and the two parts of complex ones."""

import re
from collections.abc import Sequence

import numpy as np

from engine.arrays import Array

DATE_UNIT, DURATION_UNIT = "days since 1970", "s"
_DURATION = re.compile(r"(?:(-?\d{1,9}) days?,? \+?)?(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?", re.A)
_CLOCK = r"(?P<clock>[ T]\d\d?:\d\d.{0,24})?"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/])\d\d?\1\d\d?{_CLOCK}", re.A)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|(?<=/)\d\d){_CLOCK}", re.A)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_MONTH_NAMED = re.compile(rf"(\d\d?[- ]{_MONTH}[- ]|{_MONTH} \d\d?,? )(\d\d){{1,2}}{_CLOCK}", re.A | re.I)
_FEW_RATIOS = 12  # such as 1:20, which are labels


def is_time(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_DURATION, _YEAR_FIRST, _YEAR_LAST, _MONTH_NAMED))


def durations(words: Sequence[str]) -> Array | None:
    """Read h:mm and h:mm:ss, perhaps after a number of days, as seconds; None unless all the words are so."""
    if not _DURATION.fullmatch(words[0]) or None in (matches := [_DURATION.fullmatch(word) for word in words]):
        return None
    days, signs, *clock = zip(*(match.groups("0") for match in matches if match), strict=True)
    if len(words) <= _FEW_RATIOS and all(word.count(":") == 1 for word in words):
        return None
    seconds = [3600, 60, 1] @ np.char.replace(np.array(clock), ",", ".").astype(float)
    return 86400 * np.array(days, float) + np.where(np.array(signs) == "-", -seconds, seconds)


def dates(words: Sequence[str]) -> Array | None:
    """Read dates as days since 1970; None unless all the words are dates that can be read in only one way."""
    named = all(map(_MONTH_NAMED.fullmatch, words))
    if not (named or all(map(_YEAR_FIRST.fullmatch, words))) and not (words := _with_year_first(words)):
        return None
    import pandas as pd

    form = "mixed" if named or words[0].upper().endswith("M") else "ISO8601"
    parsed = pd.to_datetime(list(words), format=form, utc=True, errors="coerce")
    return None if parsed.hasnans else np.array((parsed - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1))


def _with_year_first(words: Sequence[str]) -> list[str]:
    if not _YEAR_LAST.fullmatch(words[0]) or None in (found := [_YEAR_LAST.fullmatch(word) for word in words]):
        return []
    parts = [match.groups("") for match in found if match]
    day_first = parts[0][1] == "." or any(int(first) > 12 for first, *_ in parts)
    if day_first == any(int(second) > 12 for _, _, second, *_ in parts):
        return []
    return [
        f"{'20' * (len(year) == 2)}{year}-{second if day_first else first}-{first if day_first else second}{clock}"
        for first, _, second, year, clock in parts
    ]


def complex_numbers(words: Sequence[str]) -> Array | None:
    """Read such forms as 1.2+0.01i and (1+2j); None unless all the words are so, and some have both parts."""
    try:
        values = np.array([complex(re.sub(r"(?<=[\d.])i(?=\)?$)", "j", word.replace(" ", ""))) for word in words])
    except ValueError:
        return None
    return values if (values.real * values.imag != 0).any() else None
