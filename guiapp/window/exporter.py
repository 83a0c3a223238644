"""Writing the report of the analysis being shown."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from guiapp.project import Project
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
        self.included: set[str] = set()  # the names of the analyses to report beside the one being shown
        document.replaced.connect(self.included.clear)

    @property
    def subject(self) -> Project:
        """The project, with only the analyses to report."""
        project, shown = self._document.project, self._document.entry
        return replace(project, entries=tuple(e for e in project.entries if e is shown or e.name in self.included))

    def choose(self, suffix: str = ".html") -> None:
        """Ask where to write. The name is not that of the runs' file, which a CSV report would replace."""
        document = self._document
        if not document.analysis or self.busy:
            return
        if not document.is_current and not dialogs.ask(self._parent, "This result is out of date.", _STALE, ["Export"]):
            return
        kinds = ";;".join(f"{FORMATS[each]} (*{each})" for each in dict.fromkeys([suffix, *FORMATS]))
        if path := dialogs.file_to_save(self._parent, "Export the report", f"{document.title} report{suffix}", kinds):
            self.export(self.subject, path)

    def export(self, subject: Project | Analysis, path: Path) -> None:
        self.start(partial(writing_report, subject, path), lambda _: self.exported.emit(path), self.failed.emit)
