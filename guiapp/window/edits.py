"""The undoable steps. Each touches only what it changed, so undoing an edit never takes a later result with it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from PySide6.QtGui import QGuiApplication, QUndoCommand

from guiapp.project import Entry, Project

_MERGE_SECONDS = 2.0


class Holder(Protocol):
    project: Project

    def _adopt(self, project: Project) -> None: ...


class Edit(QUndoCommand):
    """New values for some of the project's fields."""

    def __init__(self, holder: Holder, name: str, fields: dict[str, Any], gesture: int | None) -> None:
        super().__init__(name)
        self._holder, self._gesture, self._after = holder, gesture, fields
        self._before = {field: getattr(holder.project, field) for field in fields}
        self._time, self._dragging = time.monotonic(), bool(QGuiApplication.mouseButtons())

    def redo(self) -> None:
        self._holder._adopt(replace(self._holder.project, **self._after))

    def undo(self) -> None:
        self._holder._adopt(replace(self._holder.project, **self._before))

    def id(self) -> int:
        return -1 if self._gesture is None else self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Edit) or other.text() != self.text():
            return False
        if other._time - self._time > _MERGE_SECONDS and not (self._dragging and other._dragging):
            return False
        self._before, self._after = other._before | self._before, self._after | other._after
        self._time, self._dragging = other._time, other._dragging
        self.setObsolete(self._before == self._after)
        return True


class _EntryEdit(QUndoCommand):
    def __init__(self, holder: Holder, text: str, name: str) -> None:
        super().__init__(text)
        self._holder, self._name = holder, name

    def _splice(self, name: str, change: Callable[[Entry], tuple[Entry, ...]]) -> None:
        project = self._holder.project
        entries = (new for old in project.entries for new in (change(old) if old.name == name else (old,)))
        self._holder._adopt(replace(project, entries=tuple(entries)))


class Rename(_EntryEdit):
    def __init__(self, holder: Holder, name: str, new_name: str) -> None:
        super().__init__(holder, f"Rename {name}", name)
        self._new_name = new_name

    def redo(self) -> None:
        self._splice(self._name, lambda entry: (replace(entry, name=self._new_name),))

    def undo(self) -> None:
        self._splice(self._new_name, lambda entry: (replace(entry, name=self._name),))


class Delete(_EntryEdit):
    def __init__(self, holder: Holder, name: str) -> None:
        super().__init__(holder, f"Delete {name}", name)

    def redo(self) -> None:
        entries = self._holder.project.entries
        self._place, self._entry = next((n, entry) for n, entry in enumerate(entries) if entry.name == self._name)
        self._splice(self._name, lambda entry: ())

    def undo(self) -> None:
        project, place = self._holder.project, self._place
        entries = (*project.entries[:place], self._entry, *project.entries[place:])
        self._holder._adopt(replace(project, entries=entries))
