"""Small controls of the pages and dialogs that deal with runs."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from guiapp.window.widgets.text import Label, tooltip

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a number is its stretch; None is empty space


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: action())
    return made


def caption(text: str, editor: QWidget) -> Label:
    """A label that leads to its editor, and names it for a screen reader."""
    label = Label(text, wrap=False)
    label.setBuddy(editor)
    editor.setAccessibleName(text.replace("&", ""))
    return label


def row(*parts: Part) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts)


def column(*parts: Part) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts)


def panel(layout: QLayout, margin: int = 0) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, width: int = 0) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    for part in area.viewport(), area.widget():
        part.setAutoFillBackground(False)  # type: ignore[union-attr]
    layout.setContentsMargins(0, 0, 8, 0)
    if width:
        area.setFixedWidth(width * area.fontMetrics().averageCharWidth())
    return area


def yielding(widget: QWidget) -> tuple[QWidget, int]:
    """A part that takes the height that is left, and never asks for more."""
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    widget.setMinimumHeight(360)
    return widget, 1


def _filled(layout: QBoxLayout, parts: Sequence[Part]) -> QBoxLayout:
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


class Chooser(QComboBox):
    """One of some names, however long they are."""

    def __init__(self, name: str = "") -> None:
        super().__init__(minimumContentsLength=10)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def set_names(self, names: Sequence[str], default: int = 0) -> None:
        """Without a signal. The choice stays if it can."""
        if list(names) != [self.itemText(index) for index in range(self.count())]:
            with QSignalBlocker(self):
                chosen = self.currentText()
                self.clear()
                self.addItems(names)
                self.setCurrentIndex(names.index(chosen) if chosen in names else min(default, len(names) - 1))


class Lines(QListWidget):
    """Lines of plain text, cut short where they are long."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSpacing(1)
        self.lines: list[str] = []

    def set_lines(self, lines: Sequence[str]) -> None:
        """Without a signal. The current row stays if it can."""
        if list(lines) == self.lines:
            return
        with QSignalBlocker(self):
            current = self.currentRow()
            if len(lines) == len(self.lines):
                for item, line in zip(self.every_item(), lines, strict=True):
                    item.setText(line)
            else:
                self.clear()
                self.addItems(lines)
                self.setCurrentRow(min(current, len(lines) - 1))
            self.lines = list(lines)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and (item := self.itemAt(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(item.text()), self)
            return True
        return super().viewportEvent(event)

    def every_item(self) -> list[QListWidgetItem]:
        return [self.item(index) for index in range(self.count())]


class Ticks(Lines):
    """Lines with a check box each."""

    def set_ticked(self, rows: Collection[int]) -> None:
        with QSignalBlocker(self):
            for index, item in enumerate(self.every_item()):
                item.setCheckState(Qt.CheckState.Checked if index in rows else Qt.CheckState.Unchecked)

    def ticked(self) -> list[int]:
        return [index for index, item in enumerate(self.every_item()) if item.checkState() == Qt.CheckState.Checked]


class Removable(QWidget):
    """Lines that a button, or the Delete key, asks to remove."""

    removed = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.list, self.remove = Lines(name), button("Remove", self._remove)
        self.remove.setAccessibleName(f"Remove from {name.lower()}")
        action = self.list.addAction("Remove", QKeySequence(QKeySequence.StandardKey.Delete))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(self._remove)
        self.list.currentRowChanged.connect(self._enable)
        self.setLayout(layout := row((self.list, 1), column(self.remove, None)))
        layout.setContentsMargins(0, 0, 0, 0)
        self._enable()

    def set_lines(self, lines: Sequence[str]) -> None:
        self.list.set_lines(lines)
        self._enable()

    def _enable(self) -> None:
        self.remove.setEnabled(self.list.currentRow() >= 0)

    def _remove(self) -> None:
        if self.list.currentRow() >= 0:
            self.removed.emit(self.list.currentRow())
