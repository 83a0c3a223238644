"""The fields of one topic of the priors."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.models.thesis.priors import ThesisPriors
from engine.record import Record
from engine.runs.sample import Sample
from guiapp.pages.model.correlations import Correlations
from guiapp.pages.model.field import FieldEditor
from guiapp.pages.model.topics import Topic
from guiapp.window.document import Document
from guiapp.window.widgets.text import Label


def is_changed(topic: Topic, priors: Record) -> bool:
    return any(getattr(priors, name) != type(priors).model_fields[name].default for name in topic.fields)


class TopicEditor(QWidget):
    def __init__(self, document: Document, model: str, topic: Topic) -> None:
        super().__init__()
        self._document, self._model, self._topic = document, model, topic
        self._kind = type(getattr(document.settings, model))
        self.fields = {name: FieldEditor(self._kind, name, ends) for name, ends in topic.fields.items()}
        self.correlations = Correlations(document) if topic.key == "log_psi_mean" else None
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 0, 0, 0)
        column.addWidget(Label(topic.explanation))
        for editor in self.fields.values():
            editor.edited.connect(self._edit)
            editor.released.connect(document.end_gesture)
            column.addWidget(editor)
        if self.correlations:
            column.addWidget(self.correlations)
        column.addStretch()

    def set_priors(self, priors: Record, sample: Sample, dimension: int | None) -> None:
        """`dimension` is the thesis model's number of input columns, once it is known."""
        automatic = {}
        if isinstance(priors, ThesisPriors):
            usual = ThesisPriors()
            if dimension:
                automatic["log_psi_mean"] = usual.log_psi_mean_for(dimension)
                automatic["scatter_freedom"] = usual.scatter_freedom_for(dimension)
            for name, editor in self.fields.items():
                editor.setVisible(not name.startswith("knot_" if priors.knots == "grid" else "grid_"))
            if self.correlations:
                self.correlations.set_priors(priors, sample)
        for name, editor in self.fields.items():
            editor.set_record(priors, automatic.get(name))

    def _edit(self, priors: Record, step: str) -> None:
        changes = priors.model_dump(include=set(self._topic.fields))
        self._document.change_settings(step, {self._model: changes}, merge=True)
