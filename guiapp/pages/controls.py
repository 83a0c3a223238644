"""Small controls, and a short way to lay them out."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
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


def yielding(widget: QWidget, least: int = 360) -> tuple[QWidget, int]:
    """A part that takes the height that is left, and never asks for more."""
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    widget.setMinimumHeight(least)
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


class NameBox(QComboBox):
    """A drop-down choice of one of some names, however long they are."""

    def __init__(self, name: str = "") -> None:
        super().__init__(minimumContentsLength=10)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def set_names(self, names: Sequence[str], default: int = 0) -> None:
        """Set the names, without a signal. The choice stays if it can."""
        if list(names) != [self.itemText(index) for index in range(self.count())]:
            with QSignalBlocker(self):
                chosen = self.currentText()
                self.clear()
                self.addItems(names)
                self.setCurrentIndex(names.index(chosen) if chosen in names else min(default, len(names) - 1))
