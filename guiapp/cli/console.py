"""What the commands share: progress on standard error, and results on standard output or in a file."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from engine.files import replacing
from engine.jobs import Job, Progress, finish

T = TypeVar("T")


def follow(job: Job[T]) -> T:
    """Run a job, reporting its progress about once a second."""
    due = 0.0

    def report(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 1
            share = "" if progress.fraction is None else f" ({progress.fraction:.0%})"
            print(printable(progress.stage) + share, file=sys.stderr)

    return finish(job, report)


def write(path: str, text: str) -> None:
    """Write UTF-8 text to a file, or to standard output if the path is "-"."""
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:
        with replacing(Path(path)) as file:
            file.write(text.encode())


def printable(text: str) -> str:
    """Users' text with control characters spelled out, so that a terminal shows them and does not obey them."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells as a plain-text table."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
