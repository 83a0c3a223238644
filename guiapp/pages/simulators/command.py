"""How the user's program is started."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.errors import InputError
from engine.simulators.external.command import Command
from guiapp.pages.controls import button, caption, row
from guiapp.window import dialogs
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label, tooltip

_LISTS = ("arguments", "templates", "outputs")
_PLACEHOLDERS = {
    "arguments": "solver -i model.inp    or    python model.py {x1} {x2} --seed {seed}",
    "folder": "",
    "templates": "None",
    "output_file": "None: the program prints its results",
    "outputs": "All, unless results are marked",
    "fail_on": "None, or such as *ERROR",
}
_START = "It is started directly, never through a shell; put quotes around a word with spaces."
_UNMARKED = (
    "A program needs no marked results if it gives lines such as stress = 1.5, JSON, a CSV table or a last line of "
    "numbers."
)


def split(line: str) -> tuple[str, ...]:
    """Split a line into words, grouped by quotes. A backslash is only a backslash, as in a Windows path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        return tuple(words)
    except ValueError as error:
        raise InputError("A quotation mark is not closed. Add its partner.") from error


def joined(words: Sequence[str]) -> str:
    return " ".join(shlex.quote(word) if not word or re.search(r"""[\s'"]""", word) else word for word in words)


class CommandForm(QWidget):
    """The command and its starting folder. `more` holds the fields that few need, to be shown elsewhere."""

    edited = Signal(dict)  # some of a Command's fields

    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, Any] = {}
        self.banner, self.more = Banner(), QWidget()
        self.fields = {name: QLineEdit(placeholderText=hint) for name, hint in _PLACEHOLDERS.items()}
        browsers = {
            "arguments": button("Program…", self._choose_program, "Choose the program or script"),
            "folder": button("Browse…", self._choose_folder),
            "templates": button("Browse…", self._choose_templates),
        }
        first, others = QFormLayout(self), QFormLayout(self.more)
        for name, line in self.fields.items():
            about, form = Command.model_fields[name], first if name in ("arguments", "folder") else others
            line.setToolTip(tooltip(f"{about.description} {_START * (name == 'arguments')}"))
            line.editingFinished.connect(self.commit)
            form.addRow(caption(about.title or name, line), row(line, *filter(None, [browsers.get(name)])))
            if form is others:
                form.addRow("", Label(about.description or "", "muted"))
            form.setContentsMargins(0, 0, 0, 0)
        first.addRow(self.banner)
        others.addRow(Label(_UNMARKED, "muted"))

    def show_command(self, command: Command) -> None:
        for name, line in self.fields.items():
            if (value := getattr(command, name)) != self._shown.get(name):
                self._shown[name] = value
                line.setText(joined(value if any(value) else ()) if name in _LISTS else value)

    def commit(self) -> bool:
        """Emit what is typed, or show what is wrong with it. Return whether it makes sense."""
        try:
            values = {name: split(f.text()) if name in _LISTS else f.text().strip() for name, f in self.fields.items()}
        except InputError as error:
            self.banner.error(str(error))
            return False
        self.banner.clear()
        self._shown = values | {"arguments": values["arguments"] or ("",)}
        self.edited.emit(dict(self._shown))
        return True

    def _choose_program(self) -> None:
        if path := dialogs.file_to_open(self, "Choose the program or script"):
            if self.fields["folder"].text() == str(Path.home()):
                self.fields["folder"].setText(str(path.parent))
            self._add("arguments", [path])

    def _choose_templates(self) -> None:
        self._add("templates", dialogs.files_to_open(self, "Choose the template files"))

    def _choose_folder(self) -> None:
        if path := dialogs.folder_to_open(self, "Choose the starting folder"):
            self.fields["folder"].setText(str(path))
            self.commit()

    def _add(self, name: str, paths: Sequence[Path]) -> None:
        self.fields[name].setText(f"{self.fields[name].text()} {joined(list(map(str, paths)))}".strip())
        self.commit()
