"""A check that fits again, and so waits to be asked."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from PySide6.QtWidgets import QProgressBar, QPushButton

from engine.analysis import Analysis
from engine.exploring.fitted import sample_of
from engine.jobs import Job
from engine.runs.sample import Sample
from engine.study import Settings
from guiapp.pages.tabs import ResultTab
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.buttons import PrimaryButton
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

Check = Callable[[Sample, Settings], Job[Any]]


class RefitTab(ResultTab):
    """A tab whose check fits again when asked. The analysis keeps what was found, under `key` in its `Rechecks`."""

    key: ClassVar[str]
    command: ClassVar[str]
    explanation: ClassVar[str]
    check: ClassVar[Check]

    def build(self) -> None:
        self._failure: tuple[object, str] = None, ""
        self.worker, self.verdict, self.progress = Worker(self), Banner(), QProgressBar(textVisible=False)
        self.start, self.cancel = PrimaryButton(self.command), QPushButton("Cancel")
        self.progress.setFixedSize(160, 10)
        self.progress.setAccessibleName("Progress of the check")
        self.controls.insertWidget(0, Label(self.explanation, "muted"), 1000)
        for widget in self.progress, self.cancel, self.start:
            self.controls.addWidget(widget)
        self.column.addWidget(self.verdict)
        super().build()
        self.start.clicked.connect(self._start)
        self.cancel.clicked.connect(self.worker.cancel)
        self.document.replaced.connect(self.worker.cancel)
        self.worker.state_changed.connect(self.page.invalidate)
        self.worker.progressed.connect(lambda now: self.progress.setValue(round(100 * (now.fraction or 0))))
        self.shell.watch(self.worker, "Checking")

    def show_check(self, found: Any) -> None:
        """Fill `verdict` and `plot` from what `check` returned, or from None before it has."""
        raise NotImplementedError

    def refresh(self) -> None:
        found, busy = getattr(self.analysis.rechecks.get(self.output.name), self.key, None), self.worker.busy
        self.start.setVisible(found is None)
        self.start.setEnabled(not busy)
        self.cancel.setVisible(busy)
        self.progress.setVisible(busy)
        if self.is_new(found is None, self._failure):
            self.show_check(found)
            if self._failure[0] is self.output:
                self.verdict.error(self._failure[1])

    def _start(self) -> None:
        analysis, output = self.analysis, self.output

        def keep(found: Any) -> None:
            self.document.add_check(analysis, output.name, {self.key: found})

        def fail(message: str) -> None:
            self._failure = output, message

        self._failure = None, ""
        self.progress.setValue(0)
        self.worker.start(partial(_checking, type(self).check, analysis, output.name), keep, fail)


def _checking(check: Check, analysis: Analysis, output: str) -> Job[Any]:
    return check(sample_of(analysis, output), analysis.study.settings)
