"""The prior editor: topics on the left, the chosen one's fields in the middle, and its plot on the right."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPushButton, QStackedWidget

from engine.arrays import Arrays
from engine.exploring.adaptive_previews import PRESETS as ADAPTIVE_PRESETS
from engine.exploring.thesis_previews import dimension
from engine.models.thesis.priors import PRESETS as THESIS_PRESETS
from engine.record import Record
from engine.runs.sample import Sample
from guiapp.charts.chart import Figure
from guiapp.pages.controls import column, scrolling
from guiapp.pages.model.editor import TopicEditor, is_changed
from guiapp.pages.model.figures import adaptive_figure, thesis_figure
from guiapp.pages.model.topics import TOPICS, Topic
from guiapp.pages.tabs import Tab
from guiapp.plots import Plot
from guiapp.window.widgets.chooser import Chooser
from guiapp.window.worker import Worker

_PRESETS: dict[str, Mapping[str, Record]] = {"adaptive": ADAPTIVE_PRESETS, "thesis": THESIS_PRESETS}
_FIGURES: dict[str, Callable[..., Figure]] = {"adaptive": adaptive_figure, "thesis": thesis_figure}


class PriorsTab(Tab):
    title = "Priors"

    def applies(self) -> bool:
        return self.document.settings.model in TOPICS

    def build(self) -> None:
        self.topics, self.plot, self.presets = QListWidget(), Plot(), Chooser("&Preset")
        self.topics.setAccessibleName("Priors")
        self.topics.setSpacing(3)
        self.reset, self.reset_all = QPushButton("Reset &This Prior"), QPushButton("&Reset All")
        self.editors: dict[tuple[str, str], TopicEditor] = {}
        self._stack, self._counter, self._model = QStackedWidget(), Worker(self), ""
        self._dimensions: dict[Sample, int | None] = {}
        explain, row, line = QPushButton("About Priors"), QHBoxLayout(), self.fontMetrics().height()
        self.topics.setFixedWidth(11 * line)
        self._stack.setFixedWidth(24 * line)
        self.presets.combo.setPlaceholderText("Your own")
        for widget in self.presets, self.reset, self.reset_all:
            self.add_control(widget)
        self.controls.addWidget(explain)
        row.addWidget(self.topics)
        row.addWidget(self._stack)
        row.addWidget(self.plot, 1)
        self.column.addLayout(row, 1)
        self.topics.currentRowChanged.connect(self.page.invalidate)
        self.presets.chosen.connect(partial(self._adopt, "Choose a preset"))
        self.reset_all.clicked.connect(lambda: self._adopt("Reset the priors", type(self._priors)()))
        self.reset.clicked.connect(self._reset_topic)
        explain.clicked.connect(lambda: self.shell.show_help("priors"))

    @property
    def _priors(self) -> Record:
        return getattr(self.document.settings, self._model)

    @property
    def _topic(self) -> Topic:
        return TOPICS[self._model][self.topics.currentRow()]

    @property
    def editor(self) -> TopicEditor:
        """Of the chosen topic."""
        if (key := (self._model, self._topic.title)) not in self.editors:
            self.editors[key] = TopicEditor(self.document, self._model, self._topic)
            self._stack.addWidget(scrolling(column(self.editors[key])))
        self._stack.setCurrentIndex(list(self.editors).index(key))
        return self.editors[key]

    def refresh(self) -> None:
        self._list_topics()
        priors, topic, sample = self._priors, self._topic, self.document.sample
        assert sample
        self.presets.offer(list(_PRESETS[self._model].items()), priors)
        self.reset.setEnabled(is_changed(topic, priors))
        self.reset_all.setEnabled(priors != type(priors)())
        self.editor.set_priors(priors, sample, self._dimension(sample))
        other_topic = self.page.is_new("topic", self._model, topic.title, sample)
        if self.is_new(priors, self.document.analysis) or other_topic:
            work = partial(_FIGURES[self._model], topic, priors, sample, self._last_draws(sample))
            (self.plot.compute if other_topic else self.plot.follow)(work)

    def _list_topics(self) -> None:
        """A topic that differs from its default is marked."""
        if self._model != self.document.settings.model:
            self._model = self.document.settings.model
            self.topics.clear()
            self.topics.addItems([topic.title for topic in TOPICS[self._model]])
            self.topics.setCurrentRow(0)
        for row, topic in enumerate(TOPICS[self._model]):
            changed = is_changed(topic, self._priors)
            self.topics.item(row).setText(topic.title + " •" * changed)
            self.topics.item(row).setToolTip("Changed from the default" * changed)

    def _dimension(self, sample: Sample) -> int | None:
        def keep(count: int) -> None:
            self._dimensions = {sample: count}
            self.page.invalidate()

        if self._model == "thesis" and sample not in self._dimensions:
            self._dimensions = {sample: None}
            self._counter.start(partial(dimension, sample), keep)
        return self._dimensions.get(sample)

    def _last_draws(self, sample: Sample) -> list[Arrays]:
        """Those of the shown analysis, if it fitted this model to the same runs on the same scale."""
        analysis, now = self.document.analysis, self.document.settings
        if not analysis or analysis.study.table is not self.document.table or sample.output.name not in analysis.fits:
            return []
        then, after = ((s.model, s.selection, s.thesis.standardise) for s in (analysis.study.settings, now))
        return analysis.fits[sample.output.name].draws if then == after else []

    def _adopt(self, step: str, priors: Record) -> None:
        self.document.change_settings(step, {self._model: priors})

    def _reset_topic(self) -> None:
        defaults = type(self._priors)().model_dump(include=set(self._topic.fields))
        self.document.change_settings(f"Reset {self._topic.title}", {self._model: defaults})
