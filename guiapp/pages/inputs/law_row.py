"""One input's law as a row of fields. What was typed stays as it was typed."""

import csv
import io
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.arrays import Array
from engine.errors import InputError
from engine.inputs.declared import marginal_from
from engine.inputs.guesses import resembling
from engine.inputs.law import Parametric
from engine.inputs.marginals import FAMILIES, Marginal
from engine.inputs.stating import BY_MOMENTS, BY_QUANTILES
from engine.record import explain
from guiapp.pages.controls import NameBox, panel, row
from guiapp.window.widgets.form import title_of
from guiapp.window.widgets.text import Label

OWN, MEAN_CV, MEAN_SD, QUANTILES = "Parameters", "Mean and CV", "Mean and SD", "Two quantiles"
WIDTHS = {"Family": 17, "Given by": 17, "Values": 0, "At least": 9, "At most": 9}  # in letters; 0 takes the rest
_TITLES = {"sd": "SD", "cv": "CV", "log_sd": "SD of ln", "probabilities": "Weights", "low": "Low", "high": "High"}
_QUANTILE_TITLES = {"first": "Chance %", "first value": "under", "second": "Chance %", "second value": "under"}
_LEVELS, _SLOTS = (np.arange(20_000) + 0.5) / 20_000, 4


class LawRow(QWidget):
    """Emits a law whenever its fields make one. Otherwise `fault` says what is wrong."""

    edited = Signal(object)
    refused = Signal()  # Enter was pressed on fields that make no law
    faulted = Signal(str)  # such fields were left

    def __init__(self) -> None:
        super().__init__()
        self.law: Marginal | None = None
        self.fault = ""
        self._runs: Array | None = None
        self.fields: dict[str, QLineEdit] = {}  # those in use, by what they hold
        self.family, self.way = NameBox("Family"), NameBox("Given by")
        self.family.set_names([name.capitalize() for name in FAMILIES])
        self.family.activated.connect(self._change_family)
        self.way.activated.connect(self._fill)
        self._slots = [(Label(style="muted", wrap=False), self._field()) for _ in range(_SLOTS)]
        self._limits = {"minimum": self._field("At least"), "maximum": self._field("At most")}
        values = panel(row(*(part for label, field in self._slots for part in (label, (field, 1)))))
        parts = self.family, self.way, values, *self._limits.values()
        self.setLayout(layout := row(*sized(parts)))
        layout.setContentsMargins(0, 0, 0, 0)
        for label, _ in self._slots:
            label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            label.setMinimumWidth(7 * self.fontMetrics().averageCharWidth())

    @property
    def controls(self) -> list[QWidget]:
        return [self.family, self.way, *(field for _, field in self._slots), *self._limits.values()]

    def show_law(self, law: Marginal, runs: Array | None = None) -> None:
        """Show a law. With the input's values in the `runs`, only the families that suit them are offered."""
        self._runs, named = runs, law.family == "categorical"
        if law != self.law:
            self.law = law
            families = [name for name in FAMILIES if runs is None or (name == "categorical") == named]
            self.family.set_names([name.capitalize() for name in families])
            self.family.setCurrentIndex(families.index(law.family))
            self._fill()

    def _field(self, name: str = "") -> QLineEdit:
        field = QLineEdit(maxLength=2**20)
        field.setAccessibleName(name)
        field.editingFinished.connect(lambda: self._commit() if field.isModified() else None)
        field.returnPressed.connect(self._insist)
        return field

    def _fill(self) -> None:
        """Show the law in the chosen way."""
        law = self.law
        assert law
        ways = [MEAN_CV, MEAN_SD] * (law.family in BY_MOMENTS) + [QUANTILES] * (law.family in BY_QUANTILES)
        self.way.set_names([OWN, *ways])
        self.way.setEnabled(bool(ways))
        texts, self.fault = _texts(law, self.way.currentText()), ""
        self.fields = {key: field for key, (_, field) in zip(texts, self._slots, strict=False)}
        for key, (label, field) in zip([*texts, *[""] * _SLOTS], self._slots, strict=False):
            label.setText(title := _title(law, key) if key else "")
            field.setAccessibleName(title)
            field.setText(texts.get(key, ""))
            field.setCursorPosition(0)
            label.setVisible(bool(key))
            field.setVisible(bool(key))
        for key, field in self._limits.items():
            field.setText(_text(getattr(law, key, None)))
            field.setEnabled(isinstance(law, Parametric))
        self.fields |= self._limits if isinstance(law, Parametric) else {}

    def _commit(self) -> None:
        for field in self.fields.values():
            field.setModified(False)
        try:
            given = {key: field.text().strip() for key, field in self.fields.items() if field.text().strip()}
            law = marginal_from({"family": self.family.currentText()} | _values(given))
        except (ValueError, KeyError, ZeroDivisionError) as error:
            self.fault = explain(error) if isinstance(error, ValueError) else "fill in every field"
            self.faulted.emit(self.fault)
        else:
            self.law, self.fault = None if self.fault else self.law, ""
            self._offer(law)

    def _insist(self) -> None:
        self._commit()
        if self.fault:
            self.refused.emit()

    def _offer(self, law: Marginal) -> None:
        if law != self.law:
            self.law = law
            self.edited.emit(law)

    def _change_family(self) -> None:
        """Keep a mean and spread, or quantiles, as they were typed. Otherwise start from a law like the last."""
        family, way = self.family.currentText().lower(), self.way.currentText()
        if not self.law or (family == self.law.family and not self.fault):
            return
        if way != OWN and {family, self.law.family} <= set(BY_QUANTILES):
            self._insist()
            return
        try:
            self._offer(resembling(family, self.law.quantile(_LEVELS[50::100]) if self._runs is None else self._runs))
        except InputError as error:
            if self._runs is None:
                self._offer(resembling(family, np.array([1.0, 2.0])))
            else:
                self.family.setCurrentText(self.law.family.capitalize())
                self.faulted.emit(str(error).rstrip("."))
        self._fill()


def sized(parts: tuple[QWidget, ...]) -> list[tuple[QWidget, int]]:
    """Give a row's parts, or their headings, the widths of the columns."""
    for part, letters in zip(parts, WIDTHS.values(), strict=True):
        if letters:
            part.setFixedWidth(letters * part.fontMetrics().averageCharWidth())
    return [(part, int(not letters)) for part, letters in zip(parts, WIDTHS.values(), strict=True)]


def _title(law: Marginal, key: str) -> str:
    fields = type(law).model_fields
    return (_TITLES | _QUANTILE_TITLES).get(key) or (title_of(key, fields[key]) if key in fields else key.capitalize())


def _text(value: Any, digits: int = 10) -> str:
    if isinstance(value, float) and float(f"{value:.10g}") != value:  # it was fitted, not typed
        digits = min(digits, 7)
    if not isinstance(value, tuple):
        return "" if value is None else value if isinstance(value, str) else f"{value:z.{digits}g}"
    csv.writer(line := io.StringIO(), lineterminator="").writerow(
        [_text(each, 17) if isinstance(each, str) else repr(each).removesuffix(".0") for each in value]
    )
    return line.getvalue()


def _texts(law: Marginal, way: str) -> dict[str, str]:
    if way == OWN:
        keys = sorted(
            law.parameters(), key=lambda key: key == "probabilities" or (key, law.family) == ("high", "triangular")
        )
        return {key: _text(getattr(law, key)) for key in keys}
    whole = law.model_copy(update={"minimum": None, "maximum": None})
    if way == QUANTILES:
        low, high = whole.quantile([0.05, 0.95]).tolist()
        return dict(zip(_QUANTILE_TITLES, ("5", _text(low, 4), "95", _text(high, 4)), strict=True))
    mean, sd = (values := whole.quantile(_LEVELS)).mean(), values.std()
    mean = np.float64(0) if abs(mean) < 1e-9 * sd else mean
    spread = {"sd": _text(sd, 3)} if way == MEAN_SD else {"cv": _text(sd / abs(mean), 3) if mean else ""}
    bounds = {key: _text(getattr(law, key)) for key in ("low", "high") if law.family == "beta"}
    return {"mean": _text(mean, 4)} | spread | bounds


def _values(given: dict[str, str]) -> dict[str, Any]:
    """Turn the fields' texts into what a file of distributions would hold."""
    found: dict[str, Any] = {key: text.replace("−", "-") for key, text in given.items()}
    for key in found.keys() & {"names", "values", "cumulative", "probabilities"}:
        found[key] = [cell.strip() for cell in next(csv.reader([found[key]], skipinitialspace=True))]
    if "probabilities" in found:
        weights = [_number(text, "a weight") for text in found["probabilities"]]
        found["probabilities"] = [weight / abs(sum(weights)) for weight in weights]
    if found.get("cv", "").endswith("%"):
        found["cv"] = _number(found["cv"][:-1], "the CV") / 100
    for key in ("first", "second") if found.keys() & _QUANTILE_TITLES.keys() else ():
        if not 0 < (chance := _number(found.pop(key).rstrip("%"), "a chance")) < 100:
            raise ValueError("a chance lies between 0 and 100%")
        found[f"p{chance:f}"] = found.pop(f"{key} value")
    return found


def _number(text: str, what: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"{what} must be a number, not {text!r}") from None
