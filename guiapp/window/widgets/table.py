"""Tables that can be copied and saved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QTableView

from guiapp.findings.table import Cell, Table, shown
from guiapp.window import dialogs
from guiapp.window.widgets.text import tooltip
from guiapp.window.worker import Worker

Index = QModelIndex | QPersistentModelIndex
VALUE = Qt.ItemDataRole.UserRole + 100  # a model may give a cell's exact value under this role
_ROOT = QModelIndex()
_WIDEST_COLUMN = 340
_MOST_CELLS = 50_000  # taken from a model that is not a Table, which is read on the window's thread


class _Model(QAbstractTableModel):
    def __init__(self, table: Table, parent: QTableView) -> None:
        super().__init__(parent)
        self.table, self._numeric = table, table.numeric()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def data(self, index: Index, role: int = 0) -> Any:
        return self._answer(role, self.table.rows[index.row()][index.column()], index.column())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        horizontal = orientation == Qt.Orientation.Horizontal
        return self._answer(role, self.table.columns[section], section) if horizontal else None

    def _answer(self, role: int, cell: Cell, column: int) -> Any:
        if role == _DISPLAY:
            return shown(cell)
        if role == _ALIGNMENT:
            return _RIGHT if self._numeric[column] else _LEFT
        return tooltip(str(cell)) if role == _TIP and cell is not None else None


_DISPLAY, _ALIGNMENT, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ToolTipRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableView):
    """Shows a `guiapp.findings.table.Table` by `set_table`, or any model by `setModel`.

    Ctrl+C and the context menu copy with every digit; `copy_action` and `save_action` can also go on buttons.
    A view of a very large model should override `save`.
    """

    def __init__(self, title: str = "Table") -> None:
        super().__init__()
        self._worker = Worker(self)
        self.setAccessibleName(title)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.copy_action = QAction("&Copy", self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        self.copy_action.setShortcut(QKeySequence.StandardKey.Copy)
        self.copy_action.triggered.connect(self.copy)
        self.save_action = QAction("&Save Table…", self)
        self.save_action.triggered.connect(self.save)
        self.addActions([self.copy_action, self.save_action])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def set_table(self, table: Table) -> None:
        old = self.model()
        self.setModel(_Model(table, self))
        self.setAccessibleName(table.title)
        if isinstance(old, _Model):
            old.deleteLater()
        for column in range(min(len(table.columns), 40)):
            wanted = max(self.sizeHintForColumn(column), self.horizontalHeader().sectionSizeHint(column))
            self.setColumnWidth(column, min(wanted + 12, _WIDEST_COLUMN))

    def copy(self) -> None:
        """The selected rows and columns under their headings, or the whole table if none is selected."""
        spans = self.selectionModel().selection().toList() if self.model() else []
        rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        columns = sorted({column for span in spans for column in range(span.left(), span.right() + 1)})
        if table := self._contents(rows, columns):
            text = table.as_text()
            lone = len(rows) == len(columns) == 1
            QGuiApplication.clipboard().setText(text.partition("\r\n")[2].removesuffix("\r\n") if lone else text)

    def save(self) -> None:
        kinds = "CSV (*.csv);;Excel workbook (*.xlsx)"
        if (table := self._contents()) and (path := dialogs.file_to_save(self, "Save table", table.title, kinds)):
            self._worker.start(partial(_save, table, path), failed=partial(dialogs.complain, self))

    def _contents(self, rows: Sequence[int] = (), columns: Sequence[int] = ()) -> Table | None:
        if not (model := self.model()):
            return None
        rows, columns = rows or range(model.rowCount()), columns or range(model.columnCount())
        headings = [str(model.headerData(column, Qt.Orientation.Horizontal, _DISPLAY)) for column in columns]
        if isinstance(model, _Model):
            return replace(
                model.table, columns=headings, rows=[[model.table.rows[r][c] for c in columns] for r in rows]
            )
        if len(rows) * len(columns) > _MOST_CELLS:
            dialogs.complain(self, f"At most {_MOST_CELLS:,} cells can be taken at once. Select fewer.")
            return None
        return Table(self.accessibleName(), headings, [[_value(model.index(r, c)) for c in columns] for r in rows])


def _value(index: QModelIndex) -> Cell:
    value = index.data(VALUE)
    return index.data() if value is None else value


def _save(table: Table, path: Path) -> Any:
    from guiapp.findings.sheets import save_tables

    return save_tables([table], path)
