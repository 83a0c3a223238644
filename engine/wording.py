"""Small helpers for messages."""

from collections.abc import Collection, Sequence
from itertools import islice


def listed(items: Collection[object], most: int = 6, last: str = "and") -> str:
    """List items in words, such as "a, b and c", or "a, b and 7 more"."""
    shown = [str(item) for item in islice(items, most)]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def numbered(noun: str, numbers: Collection[object]) -> str:
    """Name numbered things, such as "line 3", or "lines 3 and 8"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(numbers)}"


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def with_unit(name: str, unit: str) -> str:
    is_told = not unit or f"[{unit}]" in name or f"({unit})" in name
    return name if is_told else f"{name} [{unit}]"


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value)).removesuffix(".0")


def printable(text: str) -> str:
    """Users' text with control characters spelled out, so that a terminal shows them and does not obey them."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells as a plain-text table."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)
