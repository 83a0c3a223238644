"""Running the document's analysis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis, FirstLook, analysing
from engine.estimates import DIRECT
from engine.exploring.asking import asking, only_asks_more
from engine.fitting.families import FEW_OUTPUTS
from engine.jobs import Job, Progress, retold
from engine.output import OutputResult
from engine.study import Settings, Study
from engine.wording import counted
from guiapp.window import dialogs
from guiapp.window.document import Document
from guiapp.window.worker import Worker

_SECONDS_A_FIT = 0.5, 30


@dataclass(eq=False)
class SoFar:
    """What an analysis has found while it runs. A worker passes on only the newest progress, so this keeps the rest."""

    first_look: FirstLook | None = None
    outputs: dict[str, OutputResult] = field(default_factory=dict)

    def noting(self, progress: Progress) -> Progress:
        from engine.per_output import Finished

        if isinstance(progress, FirstLook):
            self.first_look = progress
        elif isinstance(progress, Finished):
            self.outputs = self.outputs | {progress.output.name: progress.output}  # the window may be reading it
        return progress


class Analyser(Worker):
    """The worker that analyses the document's study.

    Like any, it has `busy`, `paused`, `progress`, `set_paused`, `cancel`, `progressed` and `state_changed`. While
    chains run, the progress is an `engine.fitting.fit.Sampled`. The study is fixed when the analysis starts: if the
    project is edited meanwhile, the result arrives out of date.
    """

    started = Signal()
    analysed = Signal()  # the result is now the document's analysis
    failed = Signal(str)

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(document)
        self._parent, self._document = parent, document
        self.study: Study | None = None  # of the latest analysis to start
        self.continuing = False  # whether it continues an earlier one
        self.asking = False  # whether it only puts new questions to an earlier one's fit
        self.cluster = ""  # the address of a Dask scheduler, for as long as the window is open
        self.so_far = SoFar()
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
            elif study := self._affordable(study):
                self._drop_unanswerable(study.settings)
                self._run(
                    study := replace(study, settings=self._document.settings),
                    partial(analysing, study, cluster=self.cluster),
                    None,
                )

    def ask(self, step: str, questions: Mapping[str, Any]) -> None:
        """Change the questions and answer them, in place of any that are being answered. It may raise InputError."""
        self._document.change_settings(step, {"questions": questions}, merge=True)
        if self.busy and self.asking:
            self.cancel()
        if not self._document.is_current:
            self.analyse()

    def _affordable(self, study: Study) -> Study | None:
        """Before many fits, say how long they take. Give the study that the user then wants."""
        document = self._document
        if study.settings.is_direct or (fits := len(document.samples)) <= FEW_OUTPUTS:
            return study
        least, most = (_duration(fits * seconds) for seconds in _SECONDS_A_FIT)
        detail = (
            f"A model is fitted to each. That takes about {least} if they are much alike, and up to {most} if not. "
            "Direct estimates are quicker but less accurate, and make no predictions."
        )
        choice = dialogs.ask(self._parent, f"Analyse {fits:,} outputs?", detail, ["Fit Them All", "Estimate Directly"])
        if choice == "Estimate Directly":
            document.change_settings("Estimate directly", {"model": DIRECT})
        return document.project.study if choice else None

    def _drop_unanswerable(self, settings: Settings) -> None:
        """Drop the scenarios and safe ranges that need a model or inputs that are gone. Their analysis keeps them."""
        asked, sample = settings.questions, self._document.sample
        kept = [each for each in asked.scenarios if not sample or set(each.distributions.names) <= set(sample.names)]
        questions = {"scenarios": (), "safe": None} if settings.is_direct else {"scenarios": kept}
        self._document.change_settings("Drop what cannot be answered", {"questions": questions})

    def continue_fit(self) -> None:
        """Run the shown analysis's chains for another round. The longer fit takes its place."""
        if self.can_continue and (earlier := self._document.analysis):
            self.asking = False
            self._run(earlier.study, partial(analysing, earlier.study, earlier, cluster=self.cluster), earlier)

    def choose_cluster(self) -> None:
        prompt = "The address of a Dask scheduler, to which the runs will be sent. Leave it empty to work here."
        if (address := dialogs.text(self._parent, "Use a Cluster", prompt, self.cluster)) is not None:
            self.cluster = address.strip()

    def _run(self, study: Study, work: Callable[[], Job[Analysis]], earlier: Analysis | None) -> None:
        """Do the work, whose result takes the place of any `earlier` analysis."""

        def keep(analysis: Analysis) -> None:
            self._document.add_analysis(analysis, instead_of=earlier)
            self.analysed.emit()

        self.study, self.continuing, self.so_far = study, earlier is not None, (so_far := SoFar())
        self.start(lambda: retold(work(), so_far.noting), keep, self.failed.emit)
        self.started.emit()


def _duration(seconds: float) -> str:
    return counted(max(round(seconds / 60), 1), "minute") if seconds < 7200 else counted(round(seconds / 3600), "hour")
