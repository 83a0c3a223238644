"""The top-level window. It imports nothing heavy, so that it can be shown before the engine has loaded."""

import pkgutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from guiapp.window.preferences import preferences
from guiapp.window.widgets.empty import EmptyState
from guiapp.window.worker import Worker

if TYPE_CHECKING:
    from guiapp.window.workbench import Workbench

_FIRST_SIZE = QSize(1360, 840)


class MainWindow(QMainWindow):
    loaded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shell: Workbench | None = None
        self._loader = Worker(self)
        self._may_close = False
        self.setWindowTitle("Stochsense")
        self.setCentralWidget(EmptyState("Stochsense", "Starting…"))
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(16, 48)))

    def load(self, arguments: Sequence[str] = (), *, attended: bool = False) -> None:
        """Bring in the workbench. With someone attending, also offer lost work and compile the kernels."""

        def build(kind: type[Workbench]) -> None:
            self.shell = kind(self)
            self.setCentralWidget(self.shell)
            self.setAcceptDrops(True)
            self.shell.filing.open(arguments)
            if attended:
                self.shell.greet()
            self.loaded.emit()

        self._loader.start(partial(pkgutil.resolve_name, "guiapp.window.workbench:Workbench"), build)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.shell:
            event.acceptProposedAction()
            self.shell.dropped.emit(_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Close once unsaved work is settled.

        Closing waits for a save that the user asks for, and then starts again.
        """
        if self.shell and not self._may_close:
            self.shell.filing.settle(self._allow_closing)
        if self.shell and not self._may_close:
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        self._loader.cancel()
        if self.shell:
            self.shell.shut_down()
        event.accept()

    def _allow_closing(self) -> None:
        self._may_close = True
        self.close()  # Qt ignores this while it is already closing


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
