"""The real window, offscreen. `shell` has `.document`, `.analyser`, `.importer`, `.filing` and `.menus.actions`.

pytest-qt fails a test on any exception in a slot; `window` fails it on a thread that outlives the window.
"""

import gc
import os
from collections import defaultdict, deque

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from engine.analysis import analysing
from engine.jobs import finish
from engine.simulators.catalogue import SIMULATORS
from engine.study import Settings
from guiapp.project import Project
from guiapp.window import dialogs
from guiapp.window.application import prepare
from guiapp.window.main_window import MainWindow
from guiapp.window.worker import Worker, any_running, stop_all

QUICK = {"sampling": {"effort": 0.2, "most_rounds": 1, "chains": 2}}
PATIENCE_MS = 300_000  # the kernels may have to compile


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("STOCHSENSE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    """Queue what the user will answer, by the dialog's name: `answers["file_to_save"].append(path)`."""
    queues = defaultdict(deque)

    def answering(name):
        def answer(parent, title, *_):
            assert queues[name], f"unexpected dialog: {name}({title!r})"
            return queues[name].popleft()

        return answer

    for name in ("ask", "text", "file_to_open", "files_to_open", "folder_to_open", "file_to_save"):
        monkeypatch.setattr(dialogs, name, answering(name))
    return queues


@pytest.fixture
def make_window(qapp, qtbot, home):
    """Opens a window of 1366 x 700, on any files given."""
    windows = []

    def make(*arguments):
        prepare()
        windows.append(window := MainWindow())
        window.resize(1366, 700)
        window.show()
        with qtbot.waitSignal(window.loaded, timeout=PATIENCE_MS):
            window.load([str(argument) for argument in arguments])
        return window

    gc.disable()  # as in the application, where no worker's thread may collect Qt's objects
    yield make
    for window in windows:
        if window.isVisible():
            window.shell.analyser.cancel()
            window.shell.document.history.setClean()
            window.close()
    ended = stop_all(PATIENCE_MS / 1000)
    QApplication.processEvents()
    leaked = any_running()
    stop_all(PATIENCE_MS / 1000)
    for window in windows:
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert ended and not leaked, "a thread outlived the window"


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def shell(window):
    return window.shell


@pytest.fixture
def settle(qtbot):
    """`settle()` waits until no worker is busy and the page has refreshed."""

    def quiet():
        QApplication.processEvents()
        workers = (worker for top in QApplication.topLevelWidgets() for worker in top.findChildren(Worker))
        return not any_running() and not any(worker.busy for worker in workers)

    return lambda: qtbot.waitUntil(lambda: quiet() and quiet() and quiet(), timeout=PATIENCE_MS)


@pytest.fixture
def visit(shell, settle):
    """`page = visit("results")`."""

    def go(step):
        shell.go(step)
        settle()
        return shell.page

    return go


@pytest.fixture(scope="session")
def project():
    """200 runs of the Ishigami function (x1 to x4, y), with settings for a short fit."""
    return Project(finish(SIMULATORS["ishigami"].simulate(200)), Settings().changed(QUICK))


@pytest.fixture(scope="session")
def analysed_project(project):
    return project.with_analysis(finish(analysing(project.study)))


@pytest.fixture
def with_runs(shell, project, settle):
    shell.document.reset(project)
    settle()
    return shell


@pytest.fixture
def with_analysis(shell, analysed_project, settle):
    shell.document.reset(analysed_project)
    settle()
    return shell
