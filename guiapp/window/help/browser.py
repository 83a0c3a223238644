"""The help window: topics on the left, narrowed by a search."""

from collections.abc import Iterator

from PySide6.QtGui import QTextBlock, QTextCursor
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from guiapp.window.help.topics import TOPICS, heading_of, text_of


class HelpBrowser(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._texts = [text_of(topic) for topic in TOPICS]
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.topics, self.text = QListWidget(), QTextBrowser(openLinks=False)
        self.topics.addItems([text.partition("\n")[0].removeprefix("# ") for text in self._texts])
        self.topics.setSpacing(2)
        for widget, name in ((self.search, "Search the help"), (self.topics, "Topics"), (self.text, "Help")):
            widget.setAccessibleName(name)
        self.text.document().setDocumentMargin(18)
        self.setWindowTitle("Stochsense help")
        self.resize(900, 620)
        grid = QGridLayout(self)
        grid.addWidget(self.search, 0, 0)
        grid.addWidget(self.topics, 1, 0)
        grid.addWidget(self.text, 0, 1, 2, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 4)
        self.topics.currentRowChanged.connect(self._display)
        self.search.textChanged.connect(self._narrow)
        self.text.anchorClicked.connect(lambda url: self.show_topic(url.toString()))

    def show_topic(self, address: str) -> None:
        """Such as "fit" or "measures#delta"."""
        topic, _, key = address.partition("#")
        self.search.clear()
        self.topics.setCurrentRow(TOPICS.index(topic))
        self.show()
        self.raise_()
        self.activateWindow()
        found = next((block for block in self._blocks() if key and block.text() == heading_of(key)), None)
        top = self.text.document().documentLayout().blockBoundingRect(found).top() if found else 0
        self.text.verticalScrollBar().setValue(int(top))

    def _blocks(self) -> Iterator[QTextBlock]:
        document = self.text.document()
        return map(document.findBlockByNumber, range(document.blockCount()))

    def _display(self, row: int) -> None:
        self.text.setMarkdown(self._texts[row])
        for block in self._blocks():
            cursor, form = QTextCursor(block), block.blockFormat()
            if not cursor.currentTable():
                form.setTopMargin(16 if form.headingLevel() > 1 else 0)
                form.setBottomMargin(4 if form.headingLevel() > 1 or block.textList() else 10)
                cursor.setBlockFormat(form)
        self.text.find(self.search.text())

    def _narrow(self, words: str) -> None:
        rows = [row for row, text in enumerate(self._texts) if words.casefold() in text.casefold()]
        for row in range(len(self._texts)):
            self.topics.setRowHidden(row, row not in rows)
        if rows:
            self.topics.setCurrentRow(self.topics.currentRow() if self.topics.currentRow() in rows else rows[0])
            self._display(self.topics.currentRow())
