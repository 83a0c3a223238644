"""The licences of everything in the bundle, gathered from what was really bundled."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

COMMON = Path("/usr/share/common-licenses")  # Debian's notices refer to the texts here
LICENCE = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
Stochsense includes the software below, each under its own licence.

Qt and PySide6, by The Qt Company and others, are used under the GNU Lesser General Public License, version 3.
They are unmodified shared libraries in the bundle's PySide6 and shiboken6 folders, which you may replace.
Their source is published by the Qt Project, at download.qt.io.
"""


def notices(sources: set[Path]) -> str:
    """`sources` are the files that the bundle was made from."""
    sections = dict([*_python(), *_libraries(sources), *_system_libraries(sources), *_licence_texts()])
    rule = "=" * 100
    texts = (f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections.items())
    return "\n".join([PREFACE, *(f"  {title}" for title in sections), "", *texts])


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _python() -> Iterator[tuple[str, str]]:
    folders, names = (sysconfig.get_path("stdlib"), sys.base_prefix), ("LICENSE.txt", "LICENSE_PYTHON.txt")  # conda's
    places = (Path(folder, name) for folder in folders for name in names)
    yield f"Python {sys.version.split()[0]}", _read(next(path for path in places if path.exists()))


def _libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for library in sorted(metadata.distributions(), key=lambda library: library.name.lower()):
        files = [Path(str(file.locate())) for file in library.files or ()]
        if library.name == "pyinstaller" or (library.name != "stochsense" and not sources.isdisjoint(files)):
            about = library.metadata
            facts = [about.get(key) for key in ("License-Expression", "License", "Author", "Author-email")]
            texts = [path for path in files if LICENCE.search(path.name) and path.suffix not in (".py", ".pyc")]
            yield f"{library.name} {library.version}", "\n\n".join([*filter(None, facts), *map(_read, texts)])


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """Those that came from the building machine's Debian or Ubuntu packages."""
    names = [path.name for path in sources if path.parts[1:2] in (("lib",), ("usr",)) and path.name.startswith("lib")]
    if names and shutil.which("dpkg-query"):
        query = ["dpkg-query", "--search", *(f"*/{name}" for name in names)]
        owners = subprocess.run(query, capture_output=True, text=True).stdout
        for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield f"{package} (system library)", _read(notice)


def _licence_texts() -> Iterator[tuple[str, str]]:
    """Qt's wheels hold no copy of theirs."""
    own = sorted((Path(__file__).parent / "licences").iterdir())
    for path in (*own, *(COMMON / name for name in ("Apache-2.0", "GPL-2", "LGPL-2.1"))):
        if path.exists():
            yield f"The text of {path.name}", _read(path)
