"""Asking what an input still tells once others are known."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QListWidget, QPushButton, QWidget

from engine.measures.request import Conditional
from guiapp.window.document import Document
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label


class Conditionals(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._names = document, tuple[str, ...]()
        self.inputs, self.given, self.asked = (
            _list(name) for name in ("MI of", "Once these are known", "To be measured")
        )
        self.add, self.remove, self.banner = QPushButton("Add"), QPushButton("Remove"), Banner()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, view in enumerate((self.inputs, self.given)):
            grid.addWidget(Label(view.accessibleName()), 0, place)
            grid.addWidget(view, 1, place)
        grid.addWidget(self.add, 2, 0)
        grid.addWidget(self.remove, 2, 1)
        grid.addWidget(self.banner, 3, 0, 1, 2)
        grid.addWidget(self.asked, 4, 0, 1, 2)
        self.asked.setMaximumHeight(5 * self.fontMetrics().height())
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(self._remove)
        self.asked.itemSelectionChanged.connect(lambda: self.remove.setEnabled(bool(self.asked.selectedItems())))

    def refresh(self, names: Sequence[str]) -> None:
        if self._names != tuple(names):
            self._names = tuple(names)
            for view in self.inputs, self.given:
                view.clear()
                view.addItems(names)
        self.asked.clear()
        self.asked.addItems([f"{', '.join(each.inputs)} given {', '.join(each.given)}" for each in self._present])
        self.asked.setVisible(bool(self._present))
        self.remove.setEnabled(False)

    @property
    def _present(self) -> tuple[Conditional, ...]:
        return self._document.settings.request.conditionals

    def _add(self) -> None:
        inputs, given = (tuple(self._names[row] for row in _rows(view)) for view in (self.inputs, self.given))
        if not inputs or not given or set(inputs) & set(given):
            self.banner.error("Select one or more inputs in each list, and none in both.")
            return
        self.banner.clear()
        self._set(
            "Add a conditional MI", list(dict.fromkeys([*self._present, Conditional(inputs=inputs, given=given)]))
        )

    def _remove(self) -> None:
        kept = [each for row, each in enumerate(self._present) if row not in _rows(self.asked)]
        self._set("Remove a conditional MI", kept)

    def _set(self, step: str, conditionals: list[Conditional]) -> None:
        self._document.change_settings(step, {"request": {"conditionals": conditionals}})


def _list(name: str) -> QListWidget:
    view = QListWidget(accessibleName=name, selectionMode=QAbstractItemView.SelectionMode.ExtendedSelection)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.setMaximumHeight(8 * view.fontMetrics().height())
    return view


def _rows(view: QListWidget) -> list[int]:
    return sorted(index.row() for index in view.selectedIndexes())
