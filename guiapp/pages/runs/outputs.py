"""Choosing the outputs to analyse."""

from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker, Qt, Signal

from engine.runs.labelling import stem_of
from engine.runs.selection import FAILURE, Selection
from engine.runs.table import Table
from guiapp.pages.lists import Lines


class OutputList(Lines):
    """A list of outputs to choose from: the proposed and derived ones first, then any other column that varies."""

    chosen = Signal(list)

    def __init__(self) -> None:
        super().__init__("Outputs to analyse")
        self.names: list[str | None] = []  # None is a heading
        self.setSelectionMode(Lines.SelectionMode.ExtendedSelection)
        self.itemSelectionChanged.connect(self._emit)

    def show_choice(self, table: Table, selection: Selection) -> None:
        proposed = [stem_of(c.name) for c in table.with_role("output") if len(c.levels) <= 2]
        proposed += [derived.name for derived in selection.derived]
        failure = [FAILURE] if (table.failures or FAILURE in selection.outputs) and FAILURE not in table else []
        chosen = {table[name].name if name in table else name for name in selection.outputs} or set(proposed)
        outputs = dict.fromkeys([*proposed, *failure, *(name for name in selection.outputs if name not in table)])
        others = [stem_of(c.name) for c in table.columns if c.role in ("input", "ignored") and len(c.levels) <= 2]
        others = [name for name in dict.fromkeys([*others, *selection.outputs]) if name not in outputs]
        names = [*outputs, *([None, *others] if others else [])]
        with QSignalBlocker(self):
            if names != self.names:
                self._fill(names)
            wanted = QItemSelection()
            for is_chosen, stretch in groupby(range(len(names)), lambda place: names[place] in chosen):
                if is_chosen:
                    places = list(stretch)
                    wanted.select(self.model().index(places[0], 0), self.model().index(places[-1], 0))
            self.selectionModel().select(wanted, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _fill(self, names: list[str | None]) -> None:
        self.names = names
        self.set_lines([])
        self.set_lines(["Other columns" if name is None else name for name in names])
        if None in names:
            heading, font = self.item(names.index(None)), self.font()
            font.setItalic(True)
            heading.setFont(font)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            heading.setSizeHint(self.fontMetrics().size(0, "\n"))

    def _emit(self) -> None:
        self.chosen.emit([self.names[place] for place in sorted(index.row() for index in self.selectedIndexes())])
