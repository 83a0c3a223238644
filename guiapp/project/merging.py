"""Saving into a project file that may hold other work: nothing in it is lost."""

from dataclasses import replace
from pathlib import Path

from filelock import SoftFileLock, Timeout

from engine.analysis import Analysis
from engine.errors import InputError
from engine.files import require_writable
from engine.runs.storage import digest
from engine.runs.table import Table
from guiapp.project.archive import load, write
from guiapp.project.project import Entry, Project

_PATIENCE = 300  # seconds


def save(project: Project | Analysis, path: str | Path) -> None:
    """Write a project file. The old file stays whole unless the new one is.

    Parameters
    ----------
    project
        A project, which replaces the file; or an analysis, which is added to those in the file and becomes its
        current one.
    path
        The file, whose name should end in ``.stochsense``.
    """
    if isinstance(analysis := project, Analysis):
        update(Project(analysis.study.table, analysis.study.settings).with_analysis(analysis), Project(), Path(path))
    else:
        assert isinstance(project, Project)
        write(project, Path(path))


def update(ours: Project, base: Project, path: Path) -> Project:
    """Save a project that was `base` when it was read, keeping what the file has gained since. Give what was saved."""
    require_writable(path)
    lock = path.resolve().with_name(f".{path.resolve().name}.lock")
    try:
        with SoftFileLock(lock, timeout=_PATIENCE):
            saved = _merged(ours, base, load(path), path) if path.exists() and path.stat().st_size else ours
            write(saved, path)
    except Timeout as error:
        raise InputError(f"Another program is saving {path}. If none is running, delete {lock}.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    return saved


def _merged(ours: Project, base: Project, theirs: Project, path: Path) -> Project:
    gained = [entry for entry in theirs.entries if not _holds(base, entry)]
    added = [entry for entry in ours.entries if not _holds(base, entry)] if gained else []
    together = Project(entries=tuple(entry for entry in ours.entries if entry not in added))
    for entry in gained + added:
        together = together.with_analysis(entry.analysis, entry.name)
    entries = together.entries

    present, kept = ours, {_key(table) for table in (base.table, *(entry.analysis.study.table for entry in entries))}
    if _key(theirs.table) not in {None, _key(ours.table), *kept}:  # no analysis holds those runs
        if _key(ours.table) not in {None, *kept}:
            raise InputError(f"{path} has been given other runs since it was opened. Save under another name.")
        present = theirs
    elif gained and not added and (_key(ours.table), ours.settings) == (_key(base.table), base.settings):
        present = theirs
    own = (theirs if ours.setups.own == base.setups.own else ours).setups.own
    proposals = [
        *ours.setups.proposals,
        *(each for each in theirs.setups.proposals if each not in ours.setups.proposals),
    ]
    setups = present.setups.changed({"own": own, "proposals": proposals})
    cover = (theirs if ours.cover == base.cover else ours).cover
    if present is ours and not gained and (setups, cover) == (ours.setups, ours.cover):
        return ours
    return replace(present, entries=entries, setups=setups, cover=cover)


def _holds(project: Project, entry: Entry) -> bool:
    return any(e.name == entry.name and e.analysis.result == entry.analysis.result for e in project.entries)


def _key(table: Table | None) -> str | None:
    return digest(table) if table else None
