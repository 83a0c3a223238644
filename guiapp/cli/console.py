"""What the commands share: progress on standard error, and results on standard output or in a file."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from engine.files import replacing
from engine.jobs import Job, Progress, finish
from engine.wording import listed, printable


class News(Progress):
    """Progress that is never passed over."""


def follow[T](job: Job[T]) -> T:
    """Run a job, reporting its progress about once a second."""
    due = 0.0

    def report(progress: Progress) -> None:
        nonlocal due
        if isinstance(progress, News) or time.monotonic() >= due:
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


def with_flags(text: str, options: Sequence[str]) -> str:
    """Follow a message with the options that it concerns, as they are typed here."""
    return f"{text} See {listed(['--' + name.replace('_', '-') for name in options])}." if options else text
