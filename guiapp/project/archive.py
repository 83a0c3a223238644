"""The project file: a zip of one JSON document and plain arrays. Nothing in it is code."""

import json
import lzma
import tokenize
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from engine import __version__
from engine.analysis import Analysis
from engine.arrays import Arrays
from engine.errors import InputError
from engine.files import replacing
from engine.fitting import storage as fits
from engine.fitting.validation import check_fit, check_result
from engine.models.catalogue import MODELS
from engine.models.validation import require
from engine.rechecks import Rechecks
from engine.record import Record
from engine.result import Result
from engine.runs import storage as tables
from engine.runs.selection import select
from engine.study import Settings, Study
from guiapp.project.migrations import migrate
from guiapp.project.project import Cover, Entry, Project
from guiapp.project.setups import Setups

FORMAT = 3
_DOCUMENT = "project.json"
_BRIEF = "brief"  # begins the folder of an analysis's brief fits, which are alike and so compress well together
_MOST_GROWTH, _MOST_RATIO = 2**30, 50  # a file may unpack to so many bytes more than so many times its size
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError, EOFError, MemoryError),
    *(ValueError, LookupError, TypeError, ArithmeticError, RuntimeError, SyntaxError, tokenize.TokenError),
)


class _StoredEntry(Record):
    name: str
    table: int
    settings: Settings
    result: Result
    fits: dict[str, fits.StoredFit]
    brief: tuple[str, ...] = ()  # the fits that are stored together
    fits_of: int | None = None  # the earlier entry whose fits this one shares
    rechecks: dict[str, Rechecks] = Field(default_factory=dict)


class _Document(Record):
    format: int
    version: str
    tables: tuple[tables.StoredTable, ...]  # each stored once, however many analyses share it
    table: int | None
    settings: Settings
    entries: tuple[_StoredEntry, ...]
    setups: Setups
    cover: Cover = Field(default_factory=Cover)
    arrays: int  # how many the file holds; no checksum covers a zip's list of members


def write(project: Project, path: Path) -> None:
    document, folders = _stored(project)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_DOCUMENT, document.model_dump_json(round_trip=True), zipfile.ZIP_DEFLATED, 1)
        for folder, arrays in folders.items():
            archive.compression = zipfile.ZIP_STORED if folder.startswith("table") else zipfile.ZIP_ZSTANDARD
            for name, values in arrays.items():
                with archive.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, values, allow_pickle=False)


def load(path: str | Path) -> Project:
    """Read a project file, of this release or an earlier one. Nothing in it is run.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Project
        Its `analysis` is the latest of its `entries`.

    Raises
    ------
    InputError
        If the file cannot be read, is damaged, or is of a newer format.
    """
    with _opened(path) as (archive, document):
        folders = _read_arrays(archive)
        if document["arrays"] != sum(map(len, folders.values())):
            raise ValueError("arrays are missing")
        migrate(document, folders)
        return _restored(_Document.model_validate(document), folders)


def require_updatable(path: Path) -> None:
    """Refuse a file that is there, unless it is a project that this version can add to."""
    if path.is_file() and path.stat().st_size:
        with _opened(path):
            pass


@contextmanager
def _opened(path: str | Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """Open a project of a known format. Whatever goes wrong in reading it becomes an InputError."""
    try:
        with zipfile.ZipFile(path) as archive:
            most = _MOST_RATIO * Path(path).stat().st_size + _MOST_GROWTH
            if sum(member.file_size for member in archive.infolist()) > most:
                raise InputError(
                    f"{path} unpacks to over 1 GB and {_MOST_RATIO} times its size, which no project does."
                )
            document = json.loads(archive.read(_DOCUMENT))
            if document["format"] > FORMAT:
                raise InputError(
                    f"{path} has project format {document['format']}, from Stochsense {document.get('version')}. "
                    f"This is Stochsense {__version__}, which reads up to format {FORMAT}: use the newer one."
                )
            _require_models(document, path)
            yield archive, document
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or 'it is damaged'}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a Stochsense project. Open another copy of it.") from error


def _require_models(document: dict[str, Any], path: str | Path) -> None:
    for settings in document["settings"], *(entry["settings"] for entry in document["entries"]):
        if (name := settings["model"]) not in MODELS:
            raise InputError(
                f"{path} uses a model named {name!r}, which this installation lacks. Add that model first."
            )


def _read_arrays(archive: zipfile.ZipFile) -> dict[str, Arrays]:
    folders: dict[str, Arrays] = defaultdict(dict)
    for path in archive.namelist():
        if path.endswith(".npy"):
            folder, name = path.removesuffix(".npy").split("/", 1)
            with archive.open(path) as member:
                folders[folder][name] = np.lib.format.read_array(member, allow_pickle=False)
                if member.read(1):  # reaching the end is also what verifies the checksum
                    raise ValueError(path)
    return folders


def _stored(project: Project) -> tuple[_Document, dict[str, Arrays]]:
    used = dict.fromkeys(filter(None, [project.table, *(entry.analysis.study.table for entry in project.entries)]))
    digests = {table: tables.digest(table) for table in used}
    folders, stored_tables, entries, distinct = {}, [], [], {digest: table for table, digest in digests.items()}
    for number, table in enumerate(distinct.values()):
        record, folders[f"table{number}"] = tables.store(table)
        stored_tables.append(record)
    for number, entry in enumerate(project.entries):
        study, own, stored_fits = entry.analysis.study, entry.analysis.fits, {}
        first = next(n for n, other in enumerate(project.entries) if other.analysis.fits is own)
        brief: dict[str, Arrays] = {}
        for place, (output, fit) in enumerate(own.items() if first == number else ()):
            stored_fits[output], arrays = fits.store(fit)
            if fit.is_brief:
                brief[output] = arrays
            else:
                folders[f"fit{number}-{place}"] = arrays
        folders[f"{_BRIEF}{number}"] = fits.pack("fits", list(brief.values()))
        facts = {"name": entry.name, "settings": study.settings, "result": entry.analysis.result, "fits": stored_fits}
        facts |= {"rechecks": entry.analysis.rechecks, "brief": tuple(brief)}
        source = list(distinct).index(digests[study.table])
        entries.append(_StoredEntry(table=source, fits_of=first if first < number else None, **facts))
    document = _Document(
        format=FORMAT,
        version=__version__,
        tables=stored_tables,
        table=0 if project.table else None,
        settings=project.settings,
        entries=entries,
        setups=project.setups,
        cover=project.cover,
        arrays=sum(map(len, folders.values())),
    )
    return document, folders


def _restored(document: _Document, folders: dict[str, Arrays]) -> Project:
    restored = [tables.restore(record, folders[f"table{number}"]) for number, record in enumerate(document.tables)]
    entries: list[Entry] = []
    for number, entry in enumerate(document.entries):
        brief = dict(zip(entry.brief, fits.unpack("fits", folders[f"{_BRIEF}{number}"]), strict=True))
        own_fits = {
            output: fits.restore(entry.settings.method, record, brief.get(output) or folders[f"fit{number}-{place}"])
            for place, (output, record) in enumerate(entry.fits.items())
        }
        own_fits = own_fits if entry.fits_of is None else entries[entry.fits_of].analysis.fits
        analysis = Analysis(Study(restored[entry.table], entry.settings), entry.result, own_fits, entry.rechecks)
        _check(analysis)
        entries.append(Entry(entry.name, analysis))
    table = None if document.table is None else restored[document.table]
    return Project(table, document.settings, tuple(entries), document.setups, document.cover)


def _check(analysis: Analysis) -> None:
    """Raise ValueError, or LookupError for a missing part, unless its study could have produced it."""
    study, outputs = analysis.study, analysis.result.outputs
    require(outputs and analysis.fits.keys() == {output.name for output in outputs if output.checks}, "outputs")
    samples = {s.output.name: s for s in select(study.table, study.settings.selection)} if analysis.fits else {}
    for output in outputs:
        require(output.model in MODELS, "model")
        check_result(output)
        if fit := analysis.fits.get(output.name):
            check_fit(fit, samples[output.name], output)
