"""Opening one file of runs, whatever its type."""

import gzip
import hashlib
import io
import re
import tempfile
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from engine.errors import InputError
from engine.jobs import Job, Progress
from engine.runs.files.exporters import with_declared_roles
from engine.runs.files.sheets import SIGNATURES, read_workbook
from engine.runs.files.text import read_text
from engine.runs.files.typed.arrays import read_hdf5, read_matlab, read_numpy
from engine.runs.files.typed.assembly import assemble
from engine.runs.files.typed.records import Fields, read_json, read_parquet
from engine.runs.files.unfolding import HEAD_ROWS
from engine.runs.limits import BYTES, ROWS
from engine.runs.options import ImportOptions
from engine.runs.table import Raw, Source

_CHUNK = 2**18
_UTF16_MARKS, _GZIP = (b"\xff\xfe", b"\xfe\xff"), b"\x1f\x8b\x08"
_TYPED: dict[bytes, tuple[str, Callable[[BinaryIO, str], Job[Fields]]]] = {  # by how a file begins
    rb"PAR1[\0-\x1f]": ("Parquet", read_parquet),
    rb"\x93NUMPY|PK\x03\x04.{26}[^\0]{1,200}?\.npy": ("NumPy", read_numpy),
    rb"(.{512})?\x89HDF\r\n": ("HDF5", read_hdf5),
    rb"MATLAB 5\.0 MAT-file": ("MATLAB", read_matlab),
    rb'(\xef\xbb\xbf)?\s*([#`/][^\n]*+\s*+)*+(\[\s*)?\{\s*"': ("JSON", read_json),
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]|\0\0")


def read_file(path: Path, options: ImportOptions) -> Job[Raw]:
    """Columns as the file names them: a name may be empty or repeated."""
    name = path.name.encode(errors="replace").decode()
    try:
        with path.open("rb") as file:
            BYTES.check(path.stat().st_size, name)
            contents = None if path.is_file() else file.read(BYTES.most + 1)  # a pipe can be read only once
            stream: BinaryIO = file if contents is None else io.BytesIO(contents)
            with ThreadPoolExecutor(1) as beside:
                digest = beside.submit(_sha256, path, contents)
                raw = yield from (_read_packed if stream.read(3) == _GZIP else _read)(stream, name, options)
                sources = tuple(source.model_copy(update={"sha256": digest.result()}) for source in raw.sources)
                return with_declared_roles(replace(raw, sources=sources))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Check the file's name.") from error


def _sha256(path: Path, contents: bytes | None) -> str:
    if contents is not None:
        return hashlib.sha256(contents).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_packed(stream: BinaryIO, name: str, options: ImportOptions) -> Job[Raw]:
    stream.seek(0)
    with tempfile.TemporaryFile() as unpacked:
        try:
            with gzip.open(stream) as packed:
                while unpacked.write(packed.read(16 * _CHUNK)):
                    BYTES.check(unpacked.tell(), name)
                    yield Progress(f"Unpacking {name}")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name} is damaged or cut short, and cannot be unpacked. Copy it again.") from error
        return (yield from _read(cast(BinaryIO, unpacked), name, options))


def _read(stream: BinaryIO, name: str, options: ImportOptions) -> Job[Raw]:
    stream.seek(0)
    start, source = stream.read(4096), Source(name=name, sha256="")
    for signature, (kind, reader) in _TYPED.items():
        if re.match(signature, start, re.S):
            fields = yield from _read_typed(stream, name, kind, reader)
            return (yield from assemble(fields, source.model_copy(update={"format": kind}), options))
    excerpt, line_ends = yield from _survey(stream, name)
    if start.startswith(SIGNATURES):
        return (yield from read_workbook(stream, source, options))
    if not (options.encoding or start.startswith(_UTF16_MARKS)):
        _require_text(start, name)
    if line_ends > ROWS.most + HEAD_ROWS:
        _check_rows(stream, name)
    return (yield from read_text(stream, source, excerpt, options))


def _read_typed(stream: BinaryIO, name: str, kind: str, reader: Callable[[BinaryIO, str], Job[Fields]]) -> Job[Fields]:
    stream.seek(0)
    try:
        return (yield from reader(stream, name))
    except InputError:
        raise
    except BaseException as error:  # each library has its own errors, and one written in Rust may panic
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise InputError(f"{name} is damaged, or is a kind of {kind} file that cannot be read: {error}") from error
        raise


def _require_text(start: bytes, name: str) -> None:
    if start[257:262] == b"ustar":
        raise InputError(f"{name} is an archive of several files. Unpack it, and open the tables in it.")
    if start.startswith(b"%PDF") or len(_CONTROL.findall(start)) > len(start) / 50:
        raise InputError(
            f"{name} is not a text file, a workbook, or a Parquet, NumPy, MATLAB or HDF5 file. Export the runs as CSV."
        )
    if start.count(0) > len(start) / 10:
        raise InputError(
            f"{name} looks like UTF-16 without its mark. Give its encoding, such as utf-16-le.", "encoding"
        )


def _survey(stream: BinaryIO, name: str) -> Job[tuple[bytes, int]]:
    """One quick pass: the file's first part that is not plain ASCII, and its number of line ends."""
    stream.seek(0)
    excerpt, plain, line_ends, size = b"", True, 0, 0
    while chunk := stream.read(_CHUNK):
        if plain and (not excerpt or not chunk.isascii()):
            chunk += b"" if chunk.startswith(_UTF16_MARKS) else stream.readline(_CHUNK)  # cut no character in two
            excerpt, plain = chunk, chunk.isascii()
        line_ends += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        size += len(chunk)
        BYTES.check(size, name)
        yield Progress(f"Opening {name}")
    return excerpt, line_ends


def _check_rows(stream: BinaryIO, name: str) -> None:
    stream.seek(0)
    filled = (line for line in stream if line.strip(b" \t\r\n,;\0")[:1] not in (b"", b"#", b"%"))
    ROWS.check(sum(1 for _ in islice(filled, HEAD_ROWS, HEAD_ROWS + ROWS.most + 1)), name)
