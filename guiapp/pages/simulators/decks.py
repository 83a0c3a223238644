"""The program's input files, kept in the project. The user's own files are never changed."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.files import read_small
from engine.simulators.external.marking import as_input
from guiapp.pages.controls import NameBox, button, column, row
from guiapp.pages.simulators.texts import Placeholders, TextView
from guiapp.window import dialogs
from guiapp.window.widgets.text import Label

_HINT = "Open a sample of your program's input file. Then click on each number that is to vary, and make it an input."


class Decks(QWidget):
    edited = Signal(dict)  # the decks by name
    opened = Signal(Path)
    marked = Signal(dict, str, object)  # the same, with an input's name and a first guess at its law
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.decks: dict[str, str] = {}
        self.chooser, self.view = NameBox("Deck"), TextView("The deck", _HINT)
        self._highlighter = Placeholders(self.view.document())
        self.chooser.activated.connect(self._show)
        self.view.textChanged.connect(lambda: self.edited.emit(self._with(self.view.text())))
        self.mark = button("Make It an &Input…", self._mark, "Put a placeholder in place of the number at the cursor")
        self._remove = button("Remove", lambda: self.edited.emit(self._with(None)))
        heading = row(
            Label("Deck", "heading", wrap=False),
            (self.chooser, 1),
            button("&Open…", self.open),
            self._remove,
            self.mark,
        )
        self.setLayout(layout := column(heading, (self.view, 1)))
        layout.setContentsMargins(0, 0, 0, 0)
        self._show()

    def show_decks(self, decks: Mapping[str, str]) -> None:
        self.decks = dict(decks)
        self.chooser.set_names(list(decks))
        self._show()

    def open(self) -> None:
        if not (path := dialogs.file_to_open(self, "Open a sample deck")):
            return
        try:  # a stray byte becomes one letter, so that the columns stay where they are
            text = read_small(path).decode("utf-8", errors="replace").replace("\ufffd", "?")
        except InputError as error:
            self.failed.emit(str(error))
            return
        self.opened.emit(path)
        self.edited.emit(self.decks | {path.name: re.sub(r"\{\w+\}", r"{\g<0>}", text)})
        self.chooser.setCurrentText(path.name)
        self._show()

    def _show(self) -> None:
        with QSignalBlocker(self.view):
            self.view.show_text(self.decks.get(self.chooser.currentText(), ""))
        self.view.setReadOnly(not self.decks)
        for widget in self.chooser, self.mark, self._remove:
            widget.setEnabled(bool(self.decks))

    def _with(self, text: str | None) -> dict[str, str]:
        """The decks with another text for the one that is shown, or without it."""
        name = self.chooser.currentText()
        if text is None:
            return {other: own for other, own in self.decks.items() if other != name}
        return self.decks | {name: text.replace("\n", "\r\n") if "\r\n" in self.decks.get(name, "") else text}

    def _mark(self) -> None:
        try:
            text, (start, end) = self.view.text(), self.view.marked()
        except InputError as error:
            self.failed.emit(str(error))
            return
        prompt = f"Name of the input that takes the place of {text[start:end].strip()}:"
        if name := (dialogs.text(self, "Make an input", prompt, "") or "").strip():
            placeholder, law = as_input(text, (start, end), name)
            self.marked.emit(self._with(f"{text[:start]}{placeholder}{text[end:]}"), name, law)
