"""The real window, offscreen, with preferences of its own."""

import gc
import os
import pkgutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from engine.jobs import finish
from guiapp.pages import STEPS
from guiapp.pages.simulators import TOOLS
from guiapp.selftest.bench import Bench, require
from guiapp.window.application import prepare
from guiapp.window.help.topics import TOPICS, text_of
from guiapp.window.main_window import MainWindow
from guiapp.window.worker import Worker, any_running, stop_all

_PATIENCE_SECONDS = 300  # kernels may have to compile


def steps(bench: Bench) -> str:
    os.environ.update(QT_QPA_PLATFORM="offscreen", STOCHSENSE_HOME=str(bench.folder / "home"))
    project = bench.project
    with _opened() as window:
        shell = window.shell
        assert shell
        shell.document.reset(project)
        for key in STEPS:
            shell.go(key)
            settle(window)
            require(shell.page and shell.page.isVisible(), f"the {key} step is empty")
            _visit_tabs(shell.frames[key], window)
        for tool in TOOLS:
            pkgutil.resolve_name(tool.target)
        require(all(map(text_of, TOPICS)), "a topic of the help is empty")
        require(not window.windowIcon().pixmap(32).isNull(), "the icon cannot be drawn")
    return f"{len(STEPS)} steps and {len(TOPICS)} topics of help"


def settle(window: QWidget) -> None:
    """Run the event loop until the window's workers have all stayed idle for a few turns of it."""
    due, idle = time.monotonic() + _PATIENCE_SECONDS, 0
    while idle < 3:
        require(time.monotonic() < due, "the window stayed busy")
        QApplication.processEvents()
        busy = any_running() or any(worker.busy for worker in window.findChildren(Worker))
        idle = 0 if busy else idle + 1
        time.sleep(0.01)


def _visit_tabs(page: QWidget, window: QWidget) -> None:
    for tabs in page.findChildren(QTabWidget):
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            settle(window)


@contextmanager
def _opened() -> Iterator[MainWindow]:
    """Open the window for the length of a context.

    Qt hands an error in a slot to `sys.excepthook` and carries on, so those are collected and raised here.
    """
    errors: list[BaseException] = []
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)
    gc.disable()  # no worker's thread may collect Qt's objects
    prepare()
    qInstallMessageHandler(lambda *_: None)  # offscreen, Qt remarks on every change of size
    window = MainWindow()
    try:
        window.show()
        window.load()
        settle(window)
        yield window
    finally:
        if window.shell:
            window.shell.document.history.setClean()
        window.close()
        stop_all(_PATIENCE_SECONDS)
        gc.enable()
        qInstallMessageHandler(None)
        sys.excepthook = hook
        if errors:
            raise errors[0]


def compiled(bench: Bench) -> str:
    from guiapp.window.warm_up import compiling_all

    finish(compiling_all())
    return "every model has run"
