"""The traces, beside their R-hat and effective sample size."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QVBoxLayout

from engine.fitting.convergence import MOST_RHAT
from engine.fitting.fit import Sampled
from engine.measures.catalogue import chosen
from guiapp.findings.table import Table
from guiapp.pages.fit.watching import COLUMNS, OVERVIEW, PANELS, PARAMETERS, STARTING, Watch
from guiapp.pages.tabs import Tab
from guiapp.plots import Plot
from guiapp.window.widgets.table import TableView
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_TRACES_MS, _DIAGNOSTICS_MS = 200, 1000  # between updates, so that watching takes little from the chains
_LEGEND = (
    f"Chains agree when R-hat is under {MOST_RHAT}. ESS is the number of independent draws that they are worth. "
    "An input's row has its worst measure. Parameters, and inputs with next to no effect, may disagree without harm."
)


class ChainsTab(Tab):
    title = "Chains"

    def applies(self) -> bool:
        analyser = self.shell.analyser
        if analyser.busy:
            return bool(analyser.study and analyser.study.settings.method.markov)
        return bool(self.document.fit and self.document.fit.model.markov)

    def build(self) -> None:
        self.plot, self.table, self._diagnoser = Plot(), TableView("Convergence"), Worker(self)
        self._live: Sampled | None = None
        self._watch: Watch | None = None
        self._traces, self._diagnostics = (
            QTimer(self, singleShot=True, interval=ms) for ms in (_TRACES_MS, _DIAGNOSTICS_MS)
        )
        self._traces.timeout.connect(self.page.invalidate)
        self._diagnostics.timeout.connect(self._diagnose)
        self.table.setFixedWidth(22 * self.fontMetrics().height())
        legend, row, side = Label(_LEGEND, "muted"), QHBoxLayout(), QVBoxLayout()
        legend.setFixedWidth(self.table.maximumWidth())
        side.addWidget(self.table, 1)
        side.addWidget(legend)
        row.addWidget(self.plot, 1)
        row.addLayout(side)
        self.column.addLayout(row, 1)
        self.shell.analyser.progressed.connect(self._note)
        self.shell.analyser.started.connect(self._forget)
        self._note(self.shell.analyser.progress)

    def _forget(self) -> None:
        self._live = None

    def _note(self, progress: object) -> None:
        if isinstance(progress, Sampled):
            self._live = progress
            if not self._traces.isActive():
                self._traces.start()

    def refresh(self) -> None:
        analyser, document = self.shell.analyser, self.document
        study = analyser.study if analyser.busy else document.analysis and document.analysis.study
        assert study
        measures = [(m.name, m.key) for m in chosen(study.settings.request.measures) if m.traced]
        subject = self.choose("Sho&w", [("Overview", OVERVIEW), ("Parameters", PARAMETERS), *measures])
        if not (watch := self._source()):
            self._watch = None
            self.is_new()
            self._diagnoser.cancel()
            self._show_table(Table("Convergence", COLUMNS, ()))
            self.plot.compute(lambda: STARTING)
            return
        ranks = [str(n) for n in range(1 if subject in (OVERVIEW, PARAMETERS) else len(watch.inputs))]
        first = int(self.choose_inputs(ranks, PANELS)[0])
        if self.is_new(self._live if analyser.busy else document.fit, subject, first):
            old, self._watch = self._watch, replace(watch, subject=subject, first_rank=first)
            self.plot.follow(self._watch.figure)
            if not (
                analyser.busy and old and (old.output, old.subject, old.first_rank) == (watch.output, subject, first)
            ):
                self._diagnose()
            elif not self._diagnostics.isActive():
                self._diagnostics.start()

    def _source(self) -> Watch | None:
        if self.shell.analyser.busy:
            live = self._live
            return Watch(live.output, live.inputs, live.history, OVERVIEW) if live and live.history else None
        fit, output = self.document.fit, self.document.output
        assert fit and output
        names = tuple(each.name for each in output.inputs)
        return Watch(output.name, names, fit.history(), OVERVIEW, kept=len(fit.chains[0].draws), result=output)

    def _diagnose(self) -> None:
        if self._watch:
            self._diagnoser.start(self._watch.table, self._show_table)

    def _show_table(self, table: Table) -> None:
        self.table.set_table(table)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
