"""A program's input or output as it stands, in which a number can be pointed at."""

import re

from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

from engine.simulators.external.marking import number_at
from guiapp.window.theme import theme


class TextView(QPlainTextEdit):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=hint)
        self.setAccessibleName(name)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def text(self) -> str:
        """The text as it is, where `toPlainText` would change its no-break spaces."""
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def show_text(self, text: str) -> None:
        """Show a text, without scrolling if it is much the same one."""
        if (text := text.replace("\r\n", "\n")) != self.text():
            place = self.verticalScrollBar().value()
            self.setPlainText(text)
            self.verticalScrollBar().setValue(place)

    def marked(self) -> tuple[int, int]:
        """The span of the number at the cursor. Raises InputError if there is none."""
        cursor, units = self.textCursor(), self.text().encode("utf-16-le")  # in which Qt counts
        start, end = (len(units[: 2 * n].decode("utf-16-le")) for n in (cursor.selectionStart(), cursor.selectionEnd()))
        return number_at(self.text(), start, end)


class Placeholders(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        (form := QTextCharFormat()).setBackground(QColor(theme.colours.selection))
        for match in re.finditer(r"(?<!\{)\{[^{}]+\}", text):
            self.setFormat(match.start(), len(match[0]), form)
