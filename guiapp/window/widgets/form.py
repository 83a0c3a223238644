"""A form made from a Record's own declaration."""

from collections.abc import Callable, Sequence
from functools import partial
from types import NoneType, UnionType
from typing import Any, Literal, cast, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from engine.record import Record, explain
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.numbers import NumberEdit
from guiapp.window.widgets.text import Label, no_mnemonic, tooltip

_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


def title_of(name: str, field: FieldInfo) -> str:
    return field.title or name.replace("_", " ").capitalize()


def bounds_of(field: FieldInfo) -> str:
    """Word a field's limits, such as "above 0, at most 100"."""
    limits = ((words, getattr(rule, key, None)) for rule in field.metadata for key, words in _BOUNDS.items())
    return ", ".join(f"{words} {limit:,.10g}" for words, limit in limits if limit is not None)


def _kind(field: FieldInfo) -> tuple[Any, bool]:
    """The field's type, and whether it may also be None."""
    union = isinstance(field.annotation, UnionType)
    kinds = get_args(field.annotation) if union else (field.annotation,)
    return next(kind for kind in kinds if kind is not NoneType), NoneType in kinds


class RecordForm(QWidget):
    """A form for the numbers, switches, choices and texts of a Record: all of them, or the `fields` named.

        form = RecordForm(Sampling)
        form.edited.connect(lambda record, step: document.change_settings(step, {"sampling": record}, merge=True))
        form.set_record(document.settings.sampling)  # in refresh

    A value that the record refuses is explained under its field, and applies once other fields suit it. With
    `described`, each description stands under its field; otherwise it is a tooltip. `editors` holds the widgets by
    field name.
    """

    edited = Signal(object, str)  # the new record, and a name for the undo step

    def __init__(self, kind: type[Record], fields: Sequence[str] | None = None, *, described: bool = True) -> None:
        super().__init__()
        self.record: Record | None = None
        self.editors: dict[str, Any] = {}
        self.banner = Banner()
        self._fields = kind.model_fields
        self._setters: dict[str, Callable[[Any], object]] = {}
        self._refused: dict[str, Any] = {}  # what was typed but does not yet suit the other fields
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in self._fields if fields is None else fields:
            if editor := self._make_editor(name):
                self._add_row(name, editor, described)
        self._form.addRow(self.banner)

    def set_record(self, record: Record) -> None:
        """Show a record without emitting. What the user is typing in an unchanged field is left alone."""
        old, self.record = self.record, record
        for name, setter in self._setters.items():
            if old is None or getattr(old, name) != getattr(record, name) or (name in self._refused and old != record):
                with QSignalBlocker(self.editors[name]):
                    setter(getattr(record, name))
        if old != record:
            self._refused = {}
            self.banner.clear()

    def _make_editor(self, name: str) -> QWidget | None:
        (kind, optional), commit = _kind(self._fields[name]), partial(self._commit, name)
        if kind is bool:
            box = QCheckBox(no_mnemonic(title_of(name, self._fields[name])))
            box.toggled.connect(commit)
            self._setters[name] = lambda value: box.setChecked(bool(value))
            return box
        if get_origin(kind) is Literal:
            choices, combo = [*([None] if optional else []), *get_args(kind)], QComboBox()
            combo.addItems(["Automatic" if c is None else str(c).replace("_", " ").capitalize() for c in choices])
            combo.currentIndexChanged.connect(lambda index: commit(choices[index]))
            self._setters[name] = lambda value: combo.setCurrentIndex(choices.index(value))
            return combo
        if kind in (int, float):
            number = NumberEdit(whole=kind is int)
            number.setPlaceholderText("Automatic" if optional else "")
            number.setMaximumWidth(160)
            number.committed.connect(lambda text: commit(text or (None if optional else "")))
            self._setters[name] = number.show_number
            return number
        if kind is str:
            line = QLineEdit()
            line.editingFinished.connect(lambda: commit(line.text() or (None if optional else "")))
            self._setters[name] = lambda value: line.setText(value or "")
            return line
        return None

    def _add_row(self, name: str, editor: QWidget, described: bool) -> None:
        field = self._fields[name]
        title, description, bounds = title_of(name, field), field.description or "", bounds_of(field)
        self.editors[name] = editor
        editor.setAccessibleName(title)
        editor.setAccessibleDescription(description)
        editor.setToolTip(tooltip("\n".join(filter(None, [description, bounds.capitalize()]))))
        if isinstance(editor, QCheckBox):
            self._form.addRow(editor)
        else:
            label = Label(no_mnemonic(title), wrap=False)
            label.setBuddy(editor)
            label.setToolTip(editor.toolTip())
            self._form.addRow(label, editor)
        if described and description:
            note = Label(description, "muted")
            note.setContentsMargins(0, 0, 0, 6)
            self._form.addRow(note)

    def _commit(self, name: str, value: Any) -> None:
        if self.record is None:
            return
        typed = self._refused | {name: value}
        try:
            record, self._refused = self.record.model_validate(dict(self.record) | typed), {}
            self.banner.clear()
        except ValidationError:
            try:
                record = self.record.model_validate(dict(self.record) | {name: value})
            except ValidationError as error:
                self._refused = typed
                self._explain(name, error)
                return
            self._refused.pop(name, None)
        if record != self.record:
            self.record = record
            self.edited.emit(record, f"Change {title_of(name, self._fields[name])}")

    def _explain(self, name: str, error: ValidationError) -> None:
        reason = explain(error).partition(", unable to parse")[0].rstrip(".")
        if reason.startswith(f"{name} "):
            reason = title_of(name, self._fields[name]) + reason.removeprefix(name)
        self._form.takeRow(self.banner)
        row, _ = cast(tuple[int, object], self._form.getWidgetPosition(self.editors[name]))
        self._form.insertRow(row + 1, self.banner)
        self.banner.error(f"{reason}. The earlier value still applies.")
