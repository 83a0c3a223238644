"""The Report page."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout

from engine.jobs import Progress
from guiapp.pages.controls import button
from guiapp.pages.report.cover import CoverEditor
from guiapp.pages.report.preview import Preview, Rendered, rendering
from guiapp.report import FORMATS
from guiapp.window.page import Page
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.empty import EmptyState
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_USES = {
    ".html": "One self-contained file that opens in any browser.",
    ".pdf": "Numbered pages with vector figures, to print or file.",
    ".docx": "To edit in a word processor.",
    ".xlsx": "The report's tables, a sheet each, with every digit.",
    ".csv": "The measures as plain text, for scripts.",
}


class ReportPage(Page):
    needs = "analysis"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.preview, self.banner, self._waiting = Preview(), Banner(), EmptyState()
        self.exports = {
            suffix: button(f"{name}…", partial(shell.exporter.choose, suffix), _USES[suffix])
            for suffix, name in FORMATS.items()
        }
        self._stack, self._worker = QStackedWidget(), Worker(self)
        self.cover = CoverEditor(shell)
        self.cover.finished.connect(self.invalidate)
        self._shown: object = None
        self._stack.addWidget(self._waiting)
        self._stack.addWidget(self.preview)
        self._stack.setMaximumWidth(self.preview.maximumWidth())
        row, column = QHBoxLayout(self), QVBoxLayout()
        row.setContentsMargins(0, 4, 0, 4)
        row.setSpacing(18)
        row.addWidget(self._stack, 3)
        row.addLayout(column, 1)
        column.setSpacing(5)
        column.addWidget(self.cover, 1)
        for widget in (Label("Export", "heading"), *self.exports.values(), self.banner):
            column.addWidget(widget)
        self._worker.progressed.connect(self._show_progress)
        shell.exporter.state_changed.connect(self._follow_export)
        shell.exporter.exported.connect(self._offer_to_open)

    def refresh(self) -> None:
        self.cover.refresh()
        project = self.shell.exporter.subject
        contents = project.cover, *((entry.name, entry.analysis) for entry in project.entries)
        is_typing = self.cover.comments.hasFocus()
        if project.entries and not is_typing and self.is_new("preview", contents) and contents != self._shown:
            self._shown = None
            self.banner.clear()
            self._waiting.tell("Preparing the preview…", "There is no need to wait for it before exporting.")
            self._stack.setCurrentWidget(self._waiting)
            work = partial(rendering, project, self.devicePixelRatioF())
            self._worker.start(work, partial(self._show, contents), partial(self._waiting.tell, "No preview"))

    def hideEvent(self, event: QHideEvent) -> None:
        """Cancel a preview that nobody is waiting for, which would only slow the other steps."""
        if self._worker.busy and not event.spontaneous():
            self._worker.cancel()
            self.is_new("preview")
            self.invalidate()

    def _show_progress(self, progress: Progress) -> None:
        self._waiting.title.setText(f"Preparing the preview… {progress.fraction or 0:.0%}")

    def _show(self, contents: object, report: Rendered) -> None:
        self._shown = contents
        self._stack.setCurrentWidget(self.preview)
        self.preview.show_report(report)

    def _follow_export(self) -> None:
        self.banner.clear()
        for each in self.exports.values():
            each.setEnabled(not self.shell.exporter.busy)

    def _offer_to_open(self, path: Path) -> None:
        url = QUrl.fromLocalFile(path.absolute())
        self.banner.tell("good", f"Wrote {path.name}", ("Open", lambda: QDesktopServices.openUrl(url)))
