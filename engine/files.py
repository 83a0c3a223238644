"""Reading small files of settings, and writing files so that a failure never costs the old contents."""

import errno
import os
import secrets
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from engine.errors import InputError

PROJECT_SUFFIX = ".stochsense"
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


def require_writable(path: Path) -> None:
    """Refuse a place where `replacing` would fail, and a read-only file, which a rename would replace all the same."""
    if os.path.isdir(path) or not os.path.isdir(folder := path.resolve().parent):
        raise InputError(f"Cannot write {path}: give the name of a file in a folder that exists.")
    try:
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only. Choose another name, or allow it to be written.")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritten(path, error) from error


def _unwritten(path: Path, error: OSError) -> InputError:
    denied = "Close it if another program has it open, or choose another place."
    cure = "Free some space, or choose another place." if error.errno == errno.ENOSPC else "Choose another place."
    return InputError(
        f"Cannot write {path}: {error.strerror}. {denied if isinstance(error, PermissionError) else cure}"
    )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is completely on disk."""
    target = path.resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        if path.is_char_device() or path.is_fifo():  # a device or a pipe must be written to, not replaced
            with path.open("wb") as file:
                yield file
            return
        require_writable(path)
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
        raise _unwritten(path, error) from error
