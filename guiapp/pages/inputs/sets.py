"""Sets of inputs to be measured together: groups, conditional MI and interactions."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.measures.request import LEADING, Conditional
from guiapp.pages.controls import button, caption, column, row
from guiapp.pages.lists import Removable, Ticks
from guiapp.window.document import Document
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label


class Sets(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.inputs, self.given, self.banner = Ticks("Inputs to measure"), Ticks("Inputs already known"), Banner()
        self.name = QLineEdit(placeholderText="Optional")
        self.requests = Removable("Requested sets")
        self.interactions = QCheckBox(f"Also measure the interaction of each &pair among the {LEADING} leading inputs")
        self.interactions.clicked.connect(lambda on: self._change("Switch the interactions", interactions=on))
        self.requests.removed.connect(self._remove)
        self.name.returnPressed.connect(self.add)
        self.given.itemChanged.connect(lambda: self.name.setEnabled(not self.given.ticked()))
        lists = row(
            column(caption("&Measure these together", self.inputs), self.inputs),
            column(caption("Once these are &known (optional)", self.given), self.given),
        )
        naming = row(caption("&Group's name", self.name), (self.name, 1), button("Add", self.add))
        hint = Label(
            "A group's MI is what its inputs tell about the output together. A conditional MI is what they add once "
            "the known inputs are known, which separates inputs that are correlated.",
            "muted",
        )
        new = column(Label("A new set", "heading"), (lists, 1), naming, self.banner)
        asked = column(Label("Measured by the next analysis", "heading"), (self.requests, 1), hint, self.interactions)
        self.setLayout(layout := row((new, 1), (asked, 1)))
        layout.setSpacing(18)
        for inner in new, asked:
            inner.setSpacing(6)

    def show_request(self, names: Sequence[str]) -> None:
        request = self._document.settings.request
        for ticks in self.inputs, self.given:
            if ticks.lines != list(names):
                ticks.set_lines(names)
                ticks.set_ticked(())
        groups = [f"{name}: {', '.join(members)}" for name, members in request.groups.items()]
        self.requests.set_lines(
            groups + [f"{', '.join(c.inputs)} given {', '.join(c.given)}" for c in request.conditionals]
        )
        self.interactions.setChecked(request.interactions)

    def add(self) -> None:
        inputs, given = (tuple(ticks.lines[place] for place in ticks.ticked()) for ticks in (self.inputs, self.given))
        request, name = self._document.settings.request, self.name.text().strip() or " + ".join(inputs)
        if len(inputs) < (1 if given else 2):
            self.banner.error("Tick at least two inputs for a group, or one in each list for a conditional MI.")
        elif set(inputs) & set(given):
            self.banner.error("An input cannot be both measured and known. Tick it in one list only.")
        elif not given and name in request.groups:
            self.banner.error("There is a group of that name already. Remove it, or choose another name.")
        else:
            if given:
                conditionals = dict.fromkeys([*request.conditionals, Conditional(inputs=inputs, given=given)])
                self._change("Add a conditional MI", conditionals=tuple(conditionals))
            else:
                self._change("Add a group", groups=request.groups | {name: inputs})
            self.banner.clear()
            self.name.clear()
            self.name.setEnabled(True)
            self.inputs.set_ticked(())
            self.given.set_ticked(())

    def _remove(self, place: int) -> None:
        request = self._document.settings.request
        groups = {name: members for n, (name, members) in enumerate(request.groups.items()) if n != place}
        conditionals = [each for n, each in enumerate(request.conditionals, len(request.groups)) if n != place]
        self._change("Remove a set of inputs", groups=groups, conditionals=conditionals)

    def _change(self, step: str, **changes: object) -> None:
        self._document.change_settings(step, {"request": changes})
