"""Each column's role and kind, with the reason for the proposal."""

from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit, QTableView, QWidget

from engine.runs.labelling import stem_of
from engine.runs.options import Kind, Role
from engine.runs.table import Column
from engine.wording import with_unit
from guiapp.pages.controls import caption, column, row
from guiapp.pages.runs.editing import RunsEditor
from guiapp.pages.runs.grid import DISPLAY, TIP, Index
from guiapp.window.widgets.text import Label, tooltip

_ROOT = QModelIndex()
_HEADINGS = ("Column", "Role", "Kind", "Description", "Why it has this role")
_LABELS = {"name": ("&Name", 2, 200), "unit": ("&Unit", 1, 50), "description": ("&Description", 4, 1000)}
_ROLES: tuple[Role | None, ...] = (*get_args(Role), None)
_KINDS: tuple[Kind | None, ...] = (*get_args(Kind), None)


class ColumnsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()

    def show_columns(self, columns: Sequence[Column]) -> None:
        """Show the columns. The selection survives if they are the same ones."""
        if [each.heading or each.name for each in columns] == [each.heading or each.name for each in self.columns]:
            self.columns = columns
            self.dataChanged.emit(self.index(0, 0), self.index(len(columns) - 1, len(_HEADINGS) - 1))
        else:
            self.beginResetModel()
            self.columns = columns
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADINGS)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TIP):
            return None
        shown = self.columns[index.row()]
        cells = (
            with_unit(shown.name, shown.unit),
            "Input or output?" if shown.unclear else shown.role.capitalize(),
            shown.kind.capitalize() + f" ({len(shown.levels):,})" * bool(shown.levels),
            shown.description,
            shown.reason[:1].upper() + shown.reason[1:]
            if shown.reason.startswith(("it", "the ", "you"))
            else shown.reason,
        )
        return cells[index.column()] if role == DISPLAY else tooltip(cells[index.column()])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return _HEADINGS[section] if role == DISPLAY and orientation == Qt.Orientation.Horizontal else None


class Roles(QWidget):
    def __init__(self, editor: RunsEditor) -> None:
        super().__init__()
        self.model, self.view = ColumnsModel(), QTableView()
        self._labelled: Column | None = None
        self.role, self.kind = _choices(_ROLES), _choices(_KINDS)
        self.role.activated.connect(lambda index: editor.set_role(self._names(), _ROLES[index]))
        self.kind.activated.connect(lambda index: editor.set_kind(self._names(), _KINDS[index]))
        view, letter = self.view, self.fontMetrics().averageCharWidth()
        view.setAccessibleName("Columns")
        view.setModel(self.model)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setAlternatingRowColors(True)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = view.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(19 * letter)
        self._name_width = 32 * letter
        view.selectionModel().selectionChanged.connect(self._follow)
        hint = Label("Select one or more columns to change them. Ids and constants are never analysed.", "muted")
        editors = row(caption("&Role", self.role), self.role, caption("&Kind", self.kind), self.kind, (hint, 1))
        self.setLayout(column((view, 1), editors, self._label_editors(editor)))

    def _label_editors(self, editor: RunsEditor) -> QLayout:
        self.labels = {field: QLineEdit(maxLength=most) for field, (_, _, most) in _LABELS.items()}
        parts: list[Any] = []
        for field, box in self.labels.items():
            box.editingFinished.connect(partial(self._relabel, editor, field))
            parts += [caption(_LABELS[field][0], box), (box, _LABELS[field][1])]
        return row(*parts)

    def _relabel(self, editor: RunsEditor, field: str) -> None:
        if self._labelled and (box := self.labels[field]).isModified():
            box.setModified(False)
            editor.set_label(self._labelled, field, box.text())

    def show_columns(self, columns: Sequence[Column]) -> None:
        self.model.show_columns(columns)
        self.view.setColumnWidth(0, max(self._name_width, self.view.columnWidth(0)))
        self._follow()

    def _selected(self) -> list[Column]:
        selection = self.view.selectionModel().selection()
        blocks = map(selection.at, range(selection.count()))
        return [self.model.columns[place] for block in blocks for place in range(block.top(), block.bottom() + 1)]

    def _names(self) -> list[str]:
        return [each.name for each in self._selected()]

    def _follow(self) -> None:
        selected = self._selected()
        self._labelled = one = selected[0] if len({stem_of(each.name) for each in selected}) == 1 else None
        texts = (stem_of(one.name), one.unit, one.description) if one else ("",) * len(_LABELS)
        for editor, text in zip(self.labels.values(), texts, strict=True):
            editor.setEnabled(one is not None)
            if not (editor.isModified() and editor.hasFocus()):  # the last edit may arrive while the next is typed
                editor.setText(text)
        for box, choices, values in (
            (self.role, _ROLES, {each.role for each in selected}),
            (self.kind, _KINDS, {each.kind for each in selected}),
        ):
            box.setEnabled(bool(selected))
            box.setCurrentIndex(choices.index(values.pop()) if len(values) == 1 else -1)


def _choices(values: Sequence[str | None]) -> QComboBox:
    box = QComboBox()
    box.addItems([value.capitalize() if value else "As proposed" for value in values])
    return box
