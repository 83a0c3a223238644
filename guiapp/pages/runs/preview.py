"""How each file was understood, with every choice open to being overruled."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor, QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QComboBox, QFormLayout, QPlainTextEdit, QTextEdit, QWidget

from engine.runs.options import ImportOptions
from engine.runs.table import Source
from engine.wording import counted
from guiapp.pages.controls import NameBox, caption, column, row, scrolling
from guiapp.pages.runs.editing import RunsEditor
from guiapp.pages.runs.meaning import Meaning
from guiapp.window import dialogs
from guiapp.window.theme import theme
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, no mark",
    "cp1252": "Western (Windows)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "mac_roman": "Western (Mac)",
    "shift_jis": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
_FIELDS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "encoding": ("En&coding", _ENCODINGS),
    "separator": ("Se&parator", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}),
    "decimal": ("&Decimal mark", {".": "Point", ",": "Comma"}),
    "header_line": ("Column &names", {0: "None"} | {line: f"Line {line}" for line in range(1, 101)}),
    "sheet": ("Shee&t", {}),
}


class Preview(QWidget):
    def __init__(self, editor: RunsEditor) -> None:
        super().__init__()
        self._editor, self._importer, self._document = editor, editor.importer, editor.document
        self._tried = ImportOptions()  # shown while the files cannot be read
        self._files: tuple[Path, ...] = ()  # that it was tried on
        self._values: dict[str, list[Any]] = {}
        self.worker, self.note, self.meaning = Worker(self), Banner(), Meaning(editor)
        self.file, self.facts = NameBox(), Label(style="muted")
        self.file.activated.connect(self.refresh)
        self.lines = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.lines.setAccessibleName("The file's first lines")
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.boxes: dict[str, QComboBox] = {name: NameBox() for name in _FIELDS}
        self._form = QFormLayout()
        for name, box in self.boxes.items():
            self._form.addRow(caption(_FIELDS[name][0], box), box)
            box.activated.connect(partial(self._overrule, name))
        choices = scrolling(column(Label("How it is read", "heading"), self._form, self.meaning, None), 50)
        shown = column(row(caption("F&ile", self.file), (self.file, 1)), self.facts, self.note, (self.lines, 1))
        self.setLayout(row(choices, (shown, 1)))

    @property
    def unread(self) -> bool:
        """Whether the files that were opened last could not be read."""
        return bool(self._importer.error and self._importer.attempted)

    @property
    def _at_hand(self) -> bool:
        """Whether the files that were opened last are those of the table."""
        sources = table.sources if (table := self._document.table) else ()
        return [source.name for source in sources if not source.appended] == [p.name for p in self._importer.files]

    def refresh(self) -> None:
        table = None if self.unread else self._document.table
        self.meaning.setVisible(table is not None)
        sources = table.sources if table else [Source(name=path.name, sha256="") for path in self._importer.attempted]
        self.file.set_names([each.name + " (appended)" * each.appended for each in sources] or ["No file"])
        source = sources[self.file.currentIndex()] if sources else Source(name="", sha256="")
        if table:
            self._tried = table.options
            self.meaning.show_table(table)
            self.worker.cancel()
            self._show_lines(source.first_lines, source.header_line)
        elif sources:
            if self._importer.attempted != self._files:
                self._tried = self._editor.options if self._editor.is_replacing else ImportOptions()
            path = self._importer.attempted[self.file.currentIndex()]
            self.worker.start(partial(_first_lines, path, self._tried.encoding), self._show_lines)
        facts = [
            source.format,
            source.exporter and f"Written by {source.exporter}",
            source.sha256 and counted(source.rows, "row"),
        ]
        self.facts.setText(" · ".join(filter(None, [*facts, source.sha256 and f"SHA-256 {source.sha256[:16]}…"])))
        self._show_choices(source, self._explain_limits(sources))

    def _explain_limits(self, sources: Sequence[Source]) -> bool:
        """Say why the files cannot be read again, if so, and return whether they can."""
        if self.unread:
            self.note.clear()
        elif all(source.appended for source in sources):
            self.note.info("These runs were made by a simulator, not read from a file.")
        elif any(source.appended for source in sources):
            self.note.info("Runs have been appended, and reading the first file in another way would drop them.")
        elif not self._at_hand:
            self.note.info(
                "The runs are stored in the project. Reading them anew needs the file.", ("Find…", self._find)
            )
        else:
            self.note.clear()
        return not self.note.text()

    def _show_choices(self, source: Source, enabled: bool) -> None:
        for name, box in self.boxes.items():
            chosen, found = getattr(self._tried, name), getattr(source, name)
            choices = dict(_FIELDS[name][1] or zip(source.sheets, source.sheets, strict=True))
            if chosen is not None:
                choices.setdefault(chosen, str(chosen))
            told = f" ({choices.get(found, found)})" if chosen is None and source.sha256 and found != "" else ""
            self._values[name] = [None, *choices]
            box.clear()
            box.addItems([f"Automatic{told}", *choices.values()])
            box.setCurrentIndex(self._values[name].index(chosen))
            box.setEnabled(enabled)
            of_text = name in ("encoding", "separator")
            self._form.setRowVisible(box, bool(choices) and not (source.format or (of_text and source.sheets)))

    def _show_lines(self, lines: tuple[str, ...], header: int = 0) -> None:
        self.lines.setPlainText("\n".join(f"{number:>3} │ {line.rstrip()}" for number, line in enumerate(lines, 1)))
        marked: Any = QTextEdit.ExtraSelection()
        marked.format.setBackground(QColor(theme.colours.selection))
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        marked.cursor = QTextCursor(self.lines.document().findBlockByNumber(header - 1))
        self.lines.setExtraSelections([marked] if 1 <= header <= len(lines) else [])

    def _overrule(self, name: str, index: int) -> None:
        self._tried = self._tried.changed({name: self._values[name][index]})
        self._files = self._importer.attempted if self.unread else self._importer.files
        self._editor.reopen(self._files, self._tried)

    def _find(self) -> None:
        if paths := dialogs.files_to_open(self, "Find the runs", dialogs.RUNS):
            self._editor.open_alike(paths)


def _first_lines(path: Path, encoding: str | None) -> tuple[str, ...]:
    """Read the first lines of a file that could not be read as runs, and perhaps cannot be at all."""
    try:
        with path.open(encoding=encoding or "utf_8", errors="replace") as file:
            return tuple(line[:300] for line in file.read(2**16).splitlines()[:40]) if path.is_file() else ()
    except OSError, UnicodeError:
        return ()
