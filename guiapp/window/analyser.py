"""Running the document's analysis."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from engine.analysis import Analysis, analysing
from engine.exploring.asking import asking, only_asks_more
from engine.jobs import Job
from engine.study import Study
from guiapp.window.document import Document
from guiapp.window.worker import Worker


class Analyser(Worker):
    """The worker that analyses the document's study.

    Like any, it has `busy`, `paused`, `progress`, `set_paused`, `cancel`, `progressed` and `state_changed`. While
    chains run, the progress is an `engine.fitting.fit.Sampled`. The study is fixed when the analysis starts: if the
    project is edited meanwhile, the result arrives out of date.
    """

    started = Signal()
    analysed = Signal()  # the result is now the document's analysis
    failed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.study: Study | None = None  # of the latest analysis to start
        self.continuing = False  # whether it continues an earlier one
        self.asking = False  # whether it only puts new questions to an earlier one's fit
        document.replaced.connect(self.cancel)

    @property
    def can_analyse(self) -> bool:
        return not self.busy and self._document.table is not None

    @property
    def can_continue(self) -> bool:
        return not self.busy and (analysis := self._document.analysis) is not None and bool(analysis.fits)

    def analyse(self) -> None:
        if self.can_analyse and (study := self._document.project.study):
            shown = self._document.analysis
            self.asking = bool(shown and only_asks_more(study, shown))
            if shown and self.asking:
                self._run(
                    study,
                    partial(asking, study, shown),
                    shown if shown.study.settings.request == study.settings.request else None,
                )
            else:
                self._run(study, partial(analysing, study), None)

    def continue_fit(self) -> None:
        """Run the shown analysis's chains for another round. The longer fit takes its place."""
        if self.can_continue and (earlier := self._document.analysis):
            self.asking = False
            self._run(earlier.study, partial(analysing, earlier.study, earlier), earlier)

    def _run(self, study: Study, work: Callable[[], Job[Analysis]], earlier: Analysis | None) -> None:
        """Do the work, whose result takes the place of any `earlier` analysis."""

        def keep(analysis: Analysis) -> None:
            self._document.add_analysis(analysis, instead_of=earlier)
            self.analysed.emit()

        self.study, self.continuing = study, earlier is not None
        self.start(work, keep, self.failed.emit)
        self.started.emit()
