"""Asking what an input still tells once others are known."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from engine.measures.request import Conditional
from guiapp.pages.controls import button, column, row
from guiapp.pages.lists import Lines, Removable
from guiapp.window.document import Document
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label


class Conditionals(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, line = document, self.fontMetrics().height()
        self.inputs, self.given = lists = Lines("MI of"), Lines("Once these are known")
        self.asked, self.add, self.banner = Removable("Conditionals"), button("Add", self._add), Banner()
        for view in lists:
            view.setSelectionMode(Lines.SelectionMode.ExtendedSelection)
            view.setMaximumHeight(8 * line)
        self.asked.setMaximumHeight(5 * line)
        choices = row(*(column(Label(view.accessibleName()), view) for view in lists))
        self.setLayout(layout := column(choices, row(self.add, None), self.banner, self.asked))
        layout.setContentsMargins(0, 0, 0, 0)
        self.asked.removed.connect(self._remove)

    def refresh(self, names: Sequence[str]) -> None:
        self.inputs.set_lines(names)
        self.given.set_lines(names)
        self.asked.set_lines([f"{', '.join(each.inputs)} given {', '.join(each.given)}" for each in self._present])
        self.asked.setVisible(bool(self._present))

    @property
    def _present(self) -> tuple[Conditional, ...]:
        return self._document.settings.request.conditionals

    def _add(self) -> None:
        inputs, given = ([i.text() for i in view.every_item() if i.isSelected()] for view in (self.inputs, self.given))
        if not inputs or not given or set(inputs) & set(given):
            self.banner.error("Select one or more inputs in each list, and none in both.")
            return
        self.banner.clear()
        self._set("Add a conditional MI", [*dict.fromkeys([*self._present, Conditional(inputs=inputs, given=given)])])

    def _remove(self, place: int) -> None:
        self._set("Remove a conditional MI", [*self._present[:place], *self._present[place + 1 :]])

    def _set(self, step: str, conditionals: list[Conditional]) -> None:
        self._document.change_settings(step, {"request": {"conditionals": conditionals}})
