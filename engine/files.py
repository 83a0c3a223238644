"""Reading small files of settings, and writing files so that a failure never costs the old contents."""

import os
import secrets
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from engine.errors import InputError

MOST_SETTINGS_BYTES = 16 * 2**20


def read_small(path: str | Path) -> bytes:
    """The contents of a file of settings."""
    try:
        with open(path, "rb") as file:
            contents = file.read(MOST_SETTINGS_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(contents) > MOST_SETTINGS_BYTES:
        raise InputError(f"{path} is larger than {MOST_SETTINGS_BYTES // 2**20} MB. Check that it is the right file.")
    return contents


def read_toml(path: str | Path) -> dict[str, Any]:
    contents = read_small(path)
    try:
        return tomllib.loads(contents.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}. Correct it and try again.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is completely on disk."""
    target = path.resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must be written to, not replaced
            with path.open("wb") as file:
                yield file
            return
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place, or free some space.") from error
