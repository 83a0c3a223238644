"""What a page or a dialog may ask of the window around it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from guiapp.pages import Tool
from guiapp.window.analyser import Analyser
from guiapp.window.document import Document
from guiapp.window.exporter import Exporter
from guiapp.window.filing import Filing
from guiapp.window.importer import Importer
from guiapp.window.worker import Worker


class Shell(QWidget):
    """The window's central widget, so it also serves as a dialog's parent. Requests travel as signals."""

    step_wanted = Signal(str)
    help_wanted = Signal(str)
    tool_wanted = Signal(object)
    status_wanted = Signal(str)
    worker_watched = Signal(object, str, bool)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.importer = Importer(self.document)
        self.analyser = Analyser(self, self.document)
        self.exporter = Exporter(self, self.document)
        self.filing = Filing(self, self.document, self.importer, self.analyser)
        self.filing.opened.connect(self.step_wanted)

    def go(self, step: str) -> None:
        """Show a step, by its key in `guiapp.pages.STEPS`."""
        self.step_wanted.emit(step)

    def open_tool(self, tool: Tool) -> None:
        self.tool_wanted.emit(tool)

    def show_help(self, topic: str) -> None:
        """Open the help at a step's key, "measures", "priors", or "measures#KEY"."""
        self.help_wanted.emit(topic)

    def say(self, message: str) -> None:
        """Show a passing message in the status bar."""
        self.status_wanted.emit(message)

    def watch(self, worker: Worker, doing: str, *, cancellable: bool = True) -> None:
        """Show a worker's progress in the status bar, with a Cancel button, whenever it is busy."""
        self.worker_watched.emit(worker, doing, cancellable)
