"""Writing the report of the analysis being shown."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from guiapp.report import FORMATS, writing_report
from guiapp.window import dialogs
from guiapp.window.document import Document
from guiapp.window.worker import Worker

_STALE = "The report will describe the runs and settings that it was made from, not the present ones."


class Exporter(Worker):
    exported = Signal(Path)
    failed = Signal(str)

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._parent, self._document = parent, document

    def choose(self, suffix: str = ".html") -> None:
        """Ask where to write. The name is not that of the runs' file, which a CSV report would replace."""
        document = self._document
        if not (analysis := document.analysis) or self.busy:
            return
        if not document.is_current and not dialogs.ask(self._parent, "This result is out of date.", _STALE, ["Export"]):
            return
        kinds = ";;".join(f"{FORMATS[each]} (*{each})" for each in dict.fromkeys([suffix, *FORMATS]))
        if path := dialogs.file_to_save(self._parent, "Export the report", f"{document.title} report{suffix}", kinds):
            self.export(analysis, path)

    def export(self, analysis: Analysis, path: Path) -> None:
        self.start(partial(writing_report, analysis, path), lambda _: self.exported.emit(path), self.failed.emit)
