"""Unsaved work is copied aside as it changes, and offered again if the application did not close properly.

Each window holds a lock on a folder of its own. A folder whose lock can be taken has lost its window.
"""

import json
import shutil
import tempfile
import time
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from filelock import FileLock
from PySide6.QtCore import QObject, QTimer

from engine.errors import InputError
from engine.files import replacing
from guiapp.project import Project, load, save
from guiapp.window.preferences import home
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.worker import Worker

_DELAY_MS = 2000
_PROJECT, _ORIGIN = "project.stochsense", "origin.json"


class _Store:
    """A folder with a copy of a project. Making one raises OSError if another window holds the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / _PROJECT
        self._lock = FileLock(folder / "lock", thread_local=False)
        self._lock.acquire(blocking=False)

    def write(self, project: Project | None, title: str = "", path: Path | None = None) -> None:
        if project is None:
            self.file.unlink(missing_ok=True)
            return
        with replacing(self.folder / _ORIGIN) as file:
            file.write(json.dumps([title, str(path.absolute()) if path else ""]).encode())
        save(project, self.file)

    def origin(self) -> tuple[str, Path | None]:
        """The project's title, and its file unless that has been saved since, as by another window."""
        try:
            title, name = json.loads((self.folder / _ORIGIN).read_text())
            path = Path(name)
            return title, path if name and path.stat().st_mtime <= self.file.stat().st_mtime else None
        except OSError, ValueError:
            return "Recovered", None

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recovery(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.banner, self.writer = Banner(), Worker(self)
        self._shell = shell
        self._own: _Store | None = None
        self._lost: list[_Store] = []
        self._written: Project | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)
        shell.document.changed.connect(self._schedule)

    def offer(self) -> None:
        for file in (home() / "recovery").glob(f"*/{_ORIGIN}"):
            with suppress(OSError):
                store = _Store(file.parent)
                if store.file.exists():
                    self._lost.append(store)
                else:
                    store.remove()
        self._lost.sort(key=lambda store: store.file.stat().st_mtime)
        self._offer_next()

    def close(self) -> None:
        """Remove our copy, once the user has saved or given up their work.

        Lost work that they have not decided on is kept.
        """
        self._shell.document.changed.disconnect(self._schedule)
        self._timer.stop()
        self.writer.wait()
        if self._own:
            self._own.remove()
        for store in self._lost:
            store.release()

    def _offer_next(self) -> None:
        if not self._lost:
            self.banner.clear()
            return
        store = self._lost[-1]
        when = datetime.fromtimestamp(store.file.stat().st_mtime)
        self.banner.info(
            f"Stochsense did not close properly. Unsaved work on “{store.origin()[0]}”, from {when:%d %B at %H:%M}, "
            "can be recovered.",
            ("Recover", partial(self._recover, store)),
            ("Discard", partial(self._discard, store)),
        )

    def _recover(self, store: _Store) -> None:
        def take_over() -> None:
            """Make the recovered folder ours, so that there is no moment without a copy."""
            self.writer.cancel()
            self.writer.wait()
            if self._own:
                self._own.remove()
            self._own, self._written = store, self._shell.document.project
            self._lost.remove(store)
            self._offer_next()

        title, path = store.origin()
        self._shell.filing.begin(partial(load, store.file), path=path, label=title, modified=True, then=take_over)

    def _discard(self, store: _Store) -> None:
        self._lost.remove(store)
        store.remove()
        self._offer_next()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        document = self._shell.document
        project = document.project if document.modified else None
        if project is self._written:
            return
        try:
            self._own = self._own or _new_store()
        except InputError as error:
            self._warn(str(error))
            return
        self._written = project
        work = partial(self._own.write, project, document.title, document.path)
        self.writer.start(work, partial(self._pace, time.monotonic()), self._warn)

    def _pace(self, start: float, _: None) -> None:
        """Copy a large project less often, so that copying takes a tenth of the time at most."""
        self._timer.setInterval(max(_DELAY_MS, round(10_000 * (time.monotonic() - start))))

    def _warn(self, message: str) -> None:
        self._written = None
        self._shell.say(f"No copy is being kept for recovery after a crash. {message}")


def _new_store() -> _Store:
    root = home() / "recovery"
    try:
        root.mkdir(parents=True, exist_ok=True)
        return _Store(Path(tempfile.mkdtemp(dir=root)))
    except OSError as error:
        raise InputError(f"Cannot write in {root}: {error.strerror}.") from error
