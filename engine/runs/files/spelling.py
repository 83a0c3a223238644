"""The ways that programs and people write numbers, and the absence of one."""

import re
import unicodedata
from collections.abc import Iterable

from fastnumbers import try_float

from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.wording import quoted

type Cell = str | float  # only spreadsheets hold floats
type Row = tuple[int, list[Cell]]  # a line number and its cells

TRUTH = {"false": 0.0, "true": 1.0, "f": 0.0, "t": 1.0, ".false.": 0.0, ".true.": 1.0}
MISSING = re.compile(r"|[+-]?nan(\(\w*\))?|n/?a|<na>|#n/a|#[a-z/0]+[!?]|-?1\.#(ind|qnan)0*|\*{3,}", re.I)
# Among numbers these mean "no value", but among words they may be categories.
NO_VALUE = re.compile(
    r"[-–—.?]+|none|null|nil|missing|n\.a\.|fail(ed|ure)?|err(or)?|crash(ed)?|diverged|time ?out", re.I
)
FORMULA = re.compile(r"'*[=+@-].")  # a spreadsheet would run such text, were there no apostrophe before it

_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[+-]?)[$€£]?(?P<whole>[1-9]\d{{0,2}}(?P<gap>[{other} '’])\d{{3}}(?:(?P=gap)\d{{3}})*|\d*)"
        rf"(?:[{mark}](?P<fraction>\d*)(?P<bare>[+-]\d{{3}}$)?)?(?:[de](?P<power>[+-]?\d{{1,4}}))?"
        r" ?(?P<suffix>[%$€£-]?)",
        re.I | re.A,
    )
    for mark, other in _OTHER_MARK.items()
}


def tidy(cell: Cell) -> str:
    """Text without outer spaces, and with one spelling for each accent and space."""
    text = unicodedata.normalize("NFC", str(cell)).replace("\xa0", " ").replace("\0", "").strip()
    return text.removeprefix("'") if FORMULA.match(text) else text


def is_missing(text: str) -> bool:
    return bool(MISSING.fullmatch(text) or NO_VALUE.fullmatch(text))


def spelled_number(text: str, decimal: str) -> float | None:
    """Read such forms as 1.0D+03, 1.0-100 (Fortran), 1 234,5, 12% (as 0.12), (3.5) and 3.5-."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if text.lstrip("+-").upper().rstrip("0") in ("1.#INF", "∞"):
        return float("-inf" if text[0] == "-" else "inf")
    parts = _NUMBER[decimal].fullmatch(text)
    if not parts or not (parts["whole"] or parts["fraction"]) or (parts["suffix"] == "-" and parts["sign"]):
        return None
    sign = "-" if parts["suffix"] == "-" else parts["sign"]
    whole = parts["whole"].replace(parts["gap"] or " ", "")
    power = int(parts["power"] or parts["bare"] or 0) - 2 * (parts["suffix"] == "%")
    return float(f"{sign}{whole}.{parts['fraction'] or 0}e{power}")


def is_number(cell: Cell) -> bool:
    """Whether a cell is a number, under either decimal mark."""
    if try_float(cell, on_fail=None, nan=None) is not None:
        return True
    return any(spelled_number(str(cell), mark) is not None for mark in _OTHER_MARK)


def decimal_mark(rows: Iterable[Row], separator: str, file: str) -> tuple[str, list[Diagnostic]]:
    """The mark that most numbers allow, and a note if they all allow both."""
    votes = dict.fromkeys(_OTHER_MARK, 0)
    doubtful: dict[str, str] = {}
    for line, cells in rows:
        for text in (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)):
            marks = [mark for mark in votes if spelled_number(text, mark) is not None]
            if len(marks) == 1:
                votes[marks[0]] += 1
            elif marks:
                doubtful.setdefault("," if "," in text else ".", f"{file}, line {line}: {quoted(text)}")
    if any(votes.values()):
        return max(votes, key=votes.__getitem__), []
    if "," in doubtful and (separator != ";" or "." in doubtful):
        raise InputError(
            f"{doubtful[',']} may have a decimal comma or a thousands separator. Say which mark is the decimal one.",
            "decimal",
        )
    if separator == ";":
        for mark, place in doubtful.items():
            text = f"{place} was read as a decimal. If it means thousands, the decimal mark is {_OTHER_MARK[mark]!r}."
            return mark, [warning("doubtful_decimal", text, "decimal")]
    return ".", []
