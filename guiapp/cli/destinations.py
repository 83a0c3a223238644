"""One guard for every command: what it writes can be written, and replaces nothing that it reads.

An option takes part by having `Read` or `Written` as its type.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from engine.errors import InputError
from engine.files import PROJECT_SUFFIX, require_writable


class Read(str):
    """A file that the command reads."""

    def paths(self) -> Iterator[str]:
        yield self


class Argument(Read):
    """A word of the user's own command, which may name a file: alone, after `=`, or within a line for a shell."""

    def paths(self) -> Iterator[str]:
        import shutil

        text = self.replace("{here}", ".")
        yield from (text, shutil.which(text) or "", *text.replace("=", " ").replace("<", " ").split())


class Written(str):
    """A file that the command writes, or "-" for standard output."""


class Updated(Written):
    """A project that the command adds to."""


class Folder(Written):
    """A folder that the command keeps files in."""


def check(options: argparse.Namespace) -> None:
    """Refuse, before any work, a destination that would lose something or cannot be written."""
    values = [each for value in vars(options).values() for each in (value if isinstance(value, list) else [value])]
    taken = [path for value in values if isinstance(value, Read) for path in value.paths()]
    written = [value for value in values if isinstance(value, Written)]
    if written.count(Written("-")) > 1:
        raise InputError("Only one result can go to standard output. Give the others a file.")
    for path in written:
        if isinstance(path, Updated):
            from guiapp.project.archive import require_updatable

            require_updatable(Path(path))
        elif path == "-" or Path(path).is_char_device() or Path(path).is_fifo():
            continue
        elif Path(path).resolve().suffix.lower() == PROJECT_SUFFIX:
            raise InputError(f"{path} is a project's name, and this would not be a project. Choose another name.")
        others = [other for other in written if other is not path] + ([] if isinstance(path, Updated) else taken)
        if any(is_same(path, other) for other in others):
            raise InputError(f"{path} is already read or written by this command. Choose another name.")
        if not isinstance(path, Folder):
            require_writable(Path(path))
        elif Path(path).is_file():
            raise InputError(f"{path} is a file, and a folder is needed. Choose another name.")


def is_same(first: str, second: str) -> bool:
    """Whether two paths lead to one file, by any link or spelling."""
    try:
        return os.path.samefile(first, second)
    except OSError, ValueError:
        return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))
