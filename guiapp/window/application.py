"""Starting and ending the application. The window appears first, and the engine loads behind it."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib.resources import files

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from guiapp.window.error_handler import ErrorHandler
from guiapp.window.main_window import MainWindow
from guiapp.window.preferences import preferences
from guiapp.window.smoothness import keep_smooth
from guiapp.window.theme import theme
from guiapp.window.worker import stop_all

_PARTING_SECONDS = 3.0  # for cancelled work to tidy up, as by ending the user's programs


def prepare() -> QApplication:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setApplicationName("Stochsense")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("stochsense")
    application.setWindowIcon(QIcon(str(files("resources") / "icons" / "stochsense.svg")))
    theme.apply(str(preferences().value("theme", "system")))
    return application


def run(arguments: Sequence[str]) -> int:
    """Open the window, on a project or on files of runs if any are named."""
    application = prepare()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as a kill: unsaved work is offered at the next launch
    keep_smooth(application)
    window = MainWindow()
    ErrorHandler(window).install()
    window.show()
    QTimer.singleShot(0, lambda: window.load(arguments, attended=True))
    code = application.exec()
    if not stop_all(_PARTING_SECONDS):  # a compilation cannot be interrupted, and exiting under it would abort
        logging.shutdown()
        os._exit(code)
    gc.freeze()
    return code
