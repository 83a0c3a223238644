"""Asking for files and decisions. Call these as `dialogs.ask(...)`, so that tests can answer them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from guiapp.window.preferences import preferences

_RUNS = "csv tsv txt dat out sam gz xlsx xlsm xls ods parquet npy npz mat h5 hdf5 json jsonl ndjson"
RUNS = f"Runs (*.{' *.'.join(_RUNS.split())});;All files (*)"
DISTRIBUTIONS = "Distributions (*.toml)"


def files_to_open(parent: QWidget, title: str, kinds: str = "All files (*)") -> list[Path]:
    """Ask for files to open; empty if the user cancels. `kinds` is a Qt name filter."""
    return _choose(QFileDialog(parent, title, _folder(), kinds, fileMode=QFileDialog.FileMode.ExistingFiles))


def file_to_open(parent: QWidget, title: str, kinds: str = "All files (*)") -> Path | None:
    dialog = QFileDialog(parent, title, _folder(), kinds, fileMode=QFileDialog.FileMode.ExistingFile)
    return next(iter(_choose(dialog)), None)


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    return next(iter(_choose(QFileDialog(parent, title, _folder(), fileMode=QFileDialog.FileMode.Directory))), None)


def file_to_save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Ask where to save; None if the user cancels.

    `kinds` is such as "PNG image (*.png);;PDF (*.pdf)". A name typed without a suffix gets its kind's.
    """
    dialog = QFileDialog(parent, title, _folder(), kinds, acceptMode=QFileDialog.AcceptMode.AcceptSave)

    def follow(kind: str) -> None:
        dialog.setDefaultSuffix(kind.partition("*.")[2].rstrip(")").partition(" ")[0])

    dialog.filterSelected.connect(follow)
    follow(kinds.split(";;")[0])
    dialog.selectFile("".join("_" if letter in '<>:"/\\|?*' else letter for letter in name))
    return next(iter(_choose(dialog)), None)


def ask(parent: QWidget, question: str, detail: str, choices: Sequence[str]) -> str | None:
    """Ask for one of `choices`, of which the first is the default; None if the user cancels."""
    box = QMessageBox(QMessageBox.Icon.Question, "Stochsense", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    buttons = {box.addButton(choice, QMessageBox.ButtonRole.AcceptRole): choice for choice in choices}
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    box.deleteLater()
    return next((choice for button, choice in buttons.items() if button is box.clickedButton()), None)


def text(parent: QWidget, title: str, prompt: str, initial: str) -> str | None:
    typed, accepted = QInputDialog.getText(parent, title, prompt, text=initial)
    return typed if accepted else None


def complain(parent: QWidget, message: str) -> None:
    """Show a failure that has no place of its own on the page. It does not block."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Stochsense", message, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _folder() -> str:
    return str(preferences().value("folder", ""))


def _choose(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths
