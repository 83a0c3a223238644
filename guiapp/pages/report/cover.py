"""What the report says of itself, and which analyses it covers."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from guiapp.pages.controls import caption, column
from guiapp.project import Cover
from guiapp.window.shell import Shell
from guiapp.window.widgets.form import RecordForm


class _Comments(QPlainTextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class CoverEditor(QWidget):
    """`finished` is emitted when an edit is complete, whereas the project follows every letter."""

    finished = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._document, self._included = shell.document, shell.exporter.included
        self.form = RecordForm(Cover, ("title", "author", "date"), described=False)
        self.comments, self.analyses = _Comments(tabChangesFocus=True), QListWidget()
        self.form.editors["date"].setPlaceholderText("Today")
        self.form.edited.connect(lambda cover, step: self._document.edit(step, cover=cover))
        self.comments.textChanged.connect(self._comment)
        self.comments.left.connect(self.finished)
        self.analyses.itemChanged.connect(self._include)
        self._heading = caption("A&nalyses", self.analyses)
        parts = self.form, caption("&Comments", self.comments), (self.comments, 1), self._heading, (self.analyses, 1)
        self.setLayout(layout := column(*parts))
        layout.setContentsMargins(0, 0, 0, 0)
        for each in self.comments, self.analyses:
            each.setMinimumHeight(3 * self.fontMetrics().height())

    def refresh(self) -> None:
        project, shown = self._document.project, self._document.entry
        self.form.set_record(project.cover)
        if self.comments.toPlainText() != project.cover.comments:
            with QSignalBlocker(self.comments):
                self.comments.setPlainText(project.cover.comments)
        with QSignalBlocker(self.analyses):
            if [item.text() for item in self._items()] != (names := [entry.name for entry in project.entries]):
                self.analyses.clear()
                self.analyses.addItems(names)
            for item, entry in zip(self._items(), project.entries, strict=True):
                is_in = entry is shown or entry.name in self._included
                item.setCheckState(Qt.CheckState.Checked if is_in else Qt.CheckState.Unchecked)
                item.setFlags(Qt.ItemFlag.NoItemFlags if entry is shown else QListWidgetItem().flags())
        for each in self._heading, self.analyses:
            each.setVisible(len(project.entries) > 1)

    def _items(self) -> list[QListWidgetItem]:
        return [self.analyses.item(place) for place in range(self.analyses.count())]

    def _comment(self) -> None:
        cover = self._document.project.cover.changed({"comments": self.comments.toPlainText()})
        self._document.edit("Change the comments", merge=True, cover=cover)

    def _include(self, item: QListWidgetItem) -> None:
        (self._included.add if item.checkState() == Qt.CheckState.Checked else self._included.discard)(item.text())
        self.finished.emit()
