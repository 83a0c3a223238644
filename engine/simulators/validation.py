"""Turning what a user wrote into a record, or into a message that they can act on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from engine.errors import InputError
from engine.record import Record

R = TypeVar("R", bound=Record)

MOST_BYTES = 16 * 2**20


def validated(kind: type[R], data: Mapping[str, Any] | bytes, origin: str) -> R:
    """A record from a mapping or from JSON. `origin` begins the message if that fails."""
    try:
        return kind.model_validate_json(data) if isinstance(data, bytes) else kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{origin}{place and ', '}{place}: {first['msg'].removeprefix('Value error, ')}.") from error


def read_small(path: str | Path) -> bytes:
    """The contents of a file of settings."""
    try:
        with open(path, "rb") as file:
            contents = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(contents) > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES // 2**20} MB. Check that it is the right file.")
    return contents
