"""What to measure, and how long to sample."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from engine.measures.catalogue import MEASURES
from engine.measures.request import LEADING, Request
from engine.study import Sampling, Settings
from guiapp.pages.controls import column, row, scrolling
from guiapp.pages.model.conditionals import Conditionals
from guiapp.pages.model.field import FieldEditor
from guiapp.pages.tabs import Tab
from guiapp.window.widgets.form import RecordForm
from guiapp.window.widgets.text import Label

_REQUEST = {
    "threshold": "In nats. An input whose effect is surely below it is called negligible, and one surely above it "
    "influential. 0.01 nats is like explaining 2% of the variance.",
    "interactions": f"Also measure what each pair among the {LEADING} leading inputs tells only together.",
}
_SEED = "The same runs, settings and seed give the same numbers, on any number of cores."


class MeasuresTab(Tab):
    title = "Measures"

    def build(self) -> None:
        self.boxes = {key: QCheckBox(measure.name) for key, measure in MEASURES.items() if not measure.default}
        self.fields = {name: FieldEditor(Request, name, None, text) for name, text in _REQUEST.items()}
        self.conditionals, grid = Conditionals(self.document), QGridLayout()
        grid.addWidget(Label("The usual measures are always taken. These rarer ones take longer."), 0, 0, 1, 2)
        for place, key in enumerate(self.boxes, 1):
            self.boxes[key].clicked.connect(partial(self._tick, key))
            grid.addWidget(self.boxes[key], place, 0)
            grid.addWidget(Label(MEASURES[key].meaning, "muted"), place, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        for editor in self.fields.values():
            editor.edited.connect(lambda new, step: self.document.change_settings(step, {"request": new}, merge=True))
        side = column(*self.fields.values(), Label("Conditional MI", "heading"), self.conditionals, None)
        side.setContentsMargins(20, 0, 0, 0)
        self.column.addWidget(scrolling(row((grid, 2), (side, 1))), 1)

    def refresh(self) -> None:
        request, sample = self.document.settings.request, self.document.sample
        for key, box in self.boxes.items():
            box.setChecked(key in request.measures)
        for editor in self.fields.values():
            editor.set_record(request)
        self.conditionals.refresh(sample.names if sample else ())

    def _tick(self, key: str, *_: bool) -> None:
        present, wanted = self.document.settings.request.measures, self.boxes[key].isChecked()
        keys = [each for each in MEASURES if (wanted if each == key else each in present)]
        step = f"{'Add' if wanted else 'Remove'} {MEASURES[key].name}"
        self.document.change_settings(step, {"request": {"measures": keys}})


class SamplingTab(Tab):
    title = "Sampling"

    def build(self) -> None:
        self.seed, self.form = FieldEditor(Settings, "seed", None, _SEED), RecordForm(Sampling)
        change = partial(self.document.change_settings, merge=True)
        self.column.addWidget(scrolling(column(self.form, self.seed, None)), 1)
        self.seed.edited.connect(lambda settings, step: change(step, {"seed": settings.seed}))
        self.form.edited.connect(lambda sampling, step: change(step, {"sampling": sampling}))

    def refresh(self) -> None:
        settings = self.document.settings
        self.seed.set_record(settings)
        self.form.set_record(settings.sampling)
        self.form.setVisible(not settings.is_direct)
