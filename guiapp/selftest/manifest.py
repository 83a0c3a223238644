"""The list of a bundle's files, with their SHA-256."""

import hashlib
import json
import sys
from pathlib import Path

from engine.wording import counted, listed
from guiapp.selftest.bench import Bench, require

NAME = "manifest.json"


def of(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != NAME)
    return json.dumps({path.relative_to(folder).as_posix(): _digest(path) for path in files}, indent=0)


def compare(folder: Path, manifest: Path) -> str:
    require(manifest.is_file(), f"{NAME} is missing")
    digests = json.loads(manifest.read_text("utf-8"))
    missing = [name for name in digests if not (folder / name).is_file()]
    require(not missing, f"missing: {missing and listed(missing, 5)}")
    changed = [name for name, digest in digests.items() if _digest(folder / name) != digest]
    require(not changed, f"changed: {changed and listed(changed, 5)}")
    return f"{counted(len(digests), 'file')}, all present and unchanged"


def bundled(bench: Bench) -> str:
    return compare(Path(sys.executable).parent, Path(sys._MEIPASS, NAME))  # type: ignore[attr-defined]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
