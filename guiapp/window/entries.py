"""Managing the several analyses of a project."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from engine.errors import InputError
from guiapp.project import Entry
from guiapp.window import dialogs
from guiapp.window.shell import Shell


def entry_actions(shell: Shell, parent: QObject) -> list[QAction]:
    """Make the actions for the analysis being shown."""
    document = shell.document

    def rename(entry: Entry) -> None:
        name, prompt = entry.name, "Name of the analysis:"
        while (typed := dialogs.text(shell, "Rename analysis", prompt, name)) is not None:
            try:
                document.rename_entry(next(e for e in document.project.entries if e.name == entry.name), typed)
                return
            except InputError as error:
                name, prompt = typed, str(error)

    actions = []
    for text, act in (
        ("&Rename Analysis…", rename),
        ("Restore Its &Settings", document.restore_settings),
        ("&Delete Analysis", document.delete_entry),
    ):
        actions.append(action := QAction(text, parent))
        action.triggered.connect(lambda _=False, act=act: document.entry and act(document.entry))
    return actions
