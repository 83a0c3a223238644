"""Where to run next: the forecast, a proposed batch, and ways to have it run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSpinBox, QStackedWidget

from engine.analysis import Analysis
from engine.jobs import Job
from engine.planning.batch import MOST_RUNS, proposing
from engine.planning.forecast import Forecast, forecasting
from engine.runs.reading import appending_table
from engine.runs.table import Table
from engine.runs.writing import writing_csv
from engine.simulators.ground_motion.runs import simulate_at
from engine.wording import counted
from guiapp.charts.planning import narrowing, placement, widest
from guiapp.findings.table import Table as Figures
from guiapp.pages.controls import NameBox, button, caption, column, panel, row
from guiapp.pages.runs.grid import Grid
from guiapp.pages.simulators.command import joined
from guiapp.pages.simulators.dialog import SimulatorDialog
from guiapp.pages.simulators.running import RESUMABLE, running
from guiapp.plots import Plot
from guiapp.window import dialogs
from guiapp.window.shell import Shell
from guiapp.window.widgets.buttons import PrimaryButton
from guiapp.window.widgets.empty import EmptyState
from guiapp.window.widgets.table import TableView
from guiapp.window.widgets.tabs import FlatTabs
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

Making = Callable[[Table], Job[tuple[Table, str]]]  # from a batch to its runs, and what to say of them
_EXPORTED = "Run each row, add the outputs as further columns, and choose File > Append Runs."


class NextRunsDialog(SimulatorDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Where to Run Next")
        self.analysis: Analysis | None = None
        self.forecast: Forecast | None = None
        self.batch: Table | None = None
        self.forecaster, self.proposer = Worker(self), Worker(self)
        self.count = QSpinBox(minimum=1, maximum=MOST_RUNS, singleStep=50)
        self.count.setKeyboardTracking(False)
        self.output, self.how, self.empty = NameBox(), Label(style="muted"), EmptyState()
        self.curves, self.widths, self.places, self.grid = Plot(), TableView(), Plot(), Grid("The batch")
        self.count.valueChanged.connect(self._propose)
        self.output.activated.connect(self._forecast)
        self.export_button, self.run_button = button("&Export Batch…", self.export), PrimaryButton("&Run and Append")
        self.run_button.setAutoDefault(False)
        self.run_button.clicked.connect(self.run)
        self._lay_out()
        self.document.changed.connect(self._refresh)
        self.runner.state_changed.connect(self._enable)
        self._refresh()

    def _lay_out(self) -> None:
        self.tabs, self._views = FlatTabs(), QStackedWidget()
        for name, tab in ("Where the Batch Lies", self.places), ("Its Runs", self.grid), ("Widths", self.widths):
            self.tabs.addTab(panel(column(tab), 6), name)
        output = caption("to learn more about", self.output), (self.output, 1)
        heading = row(caption("&Further runs", self.count), self.count, *output, None, None)
        self._views.addWidget(self.empty)
        self._views.addWidget(panel(column(heading, (row((self.curves, 2), (self.tabs, 3)), 1), self.how)))
        self.lay_out(self._views, self.export_button, self.run_button)

    def export(self) -> None:
        if (batch := self.batch) and (
            path := dialogs.file_to_save(self, "Export the batch", "batch.csv", "CSV (*.csv)")
        ):
            self.document.edit("Export a batch", setups=self.document.project.setups.remembering(batch))
            self.start(partial(writing_csv, batch, path), lambda _: self.saved(path, _EXPORTED))

    def run(self) -> None:
        if (batch := self.batch) and (making := self._making()[0]):
            self.start(
                partial(making, batch), self._append, RESUMABLE * (not self.document.project.setups.ground_motion)
            )

    def _append(self, found: tuple[Table, str]) -> None:
        """Append the batch to the runs as they are by now, which may have been edited in the meantime."""
        runs, outcome = found

        def refuse(message: str) -> None:
            self.banner.error(f"{message}\n{outcome}")

        def keep(table: Table) -> None:
            self.document.edit("Append the proposed runs", table=table)
            self.banner.tell("good", f"The batch is appended. {outcome}")

        if table := self.document.table:
            self.start(partial(appending_table, table, runs, "Proposed batch"), keep, failed=refuse)

    def _making(self) -> tuple[Making | None, str]:
        """How the project's own simulator would run the batch, in a function and in words."""
        setups = self.document.project.setups
        if motion := setups.ground_motion:

            def shake(batch: Table) -> Job[tuple[Table, str]]:
                return (yield from simulate_at(motion, batch)), f"Made {counted(batch.runs, 'run')}."

            return shake, "The batch is run by the ground-motion simulator, as it made this project's runs."
        if command := setups.own.program:
            return partial(running, setups.own), f"Each run starts, from {command.folder}:  {joined(command.arguments)}"
        return None, "To run the batch from here, give a command under Simulate > Your Simulator. Otherwise export it."

    def _refresh(self) -> None:
        document = self.document
        analysis = document.analysis if document.is_current and document.analysis and document.analysis.fits else None
        self._views.setCurrentIndex(analysis is not None)
        self.how.setText(f"Appending it leaves the input distribution as it is. {self._making()[1]}")
        if analysis is None:
            self.batch = None
            self.forecaster.cancel()
            self.proposer.cancel()
            self._explain()
        elif analysis is not self.analysis:
            self.output.set_names(list(analysis.fits))
            self.output.setCurrentText(document.output.name if document.output else "")
            self.analysis = None  # so that the new count proposes nothing yet
            self.count.setValue(max(round(analysis.study.table.runs // 2, -1), 20))
            self.analysis = analysis
            self._forecast()
        self.analysis = analysis
        self._enable()

    def _explain(self) -> None:
        if self.document.table is None:
            self.empty.tell("No runs yet", "The next runs are chosen by a model that is fitted to the first ones.")
        elif self.document.settings.is_direct:
            self.empty.tell("This needs a fitted model", "In the Model step, choose any but the direct route.")
        else:
            text = "The next runs are chosen by a model that is fitted to the present runs and settings."
            self.empty.tell("Analyse the runs first", text, ("Analyse", self.shell.analyser.analyse))

    def _enable(self) -> None:
        ready = self.batch is not None and not self.runner.busy
        self.export_button.setEnabled(ready)
        self.run_button.setEnabled(ready and self._making()[0] is not None)

    def _forecast(self) -> None:
        def keep(forecast: Forecast) -> None:
            self.forecast = forecast
            self._propose()

        if self.analysis:
            self.forecast = self.batch = None
            self.proposer.cancel()
            self._enable()
            self.curves.set_message("Forecasting…")
            self.places.set_message("")
            self.forecaster.start(
                partial(forecasting, self.analysis, self.output.currentText()), keep, self.curves.set_message
            )

    def _propose(self) -> None:
        if not (self.analysis and (forecast := self.forecast)):
            return
        count, self.batch = self.count.value(), None
        self.curves.set_figure(narrowing(forecast, count))
        rows = list(zip(forecast.inputs, forecast.widths.tolist(), forecast.widths_after(count).tolist(), strict=True))
        self.widths.set_table(Figures("Widths of the intervals", ("Input", "Now (nats)", f"With {count:,} more"), rows))
        self.places.set_message("Finding where the model is least sure…")
        self._enable()
        work = partial(proposing, self.analysis, count, forecast.output)
        self.proposer.start(
            work, partial(self._show_batch, self.analysis.study.table, forecast), self.places.set_message
        )

    def _show_batch(self, table: Table, forecast: Forecast, batch: Table) -> None:
        self.batch = batch
        self.grid.runs.show_runs(batch)
        self.places.set_figure(placement(table, batch, [forecast.inputs[j] for j in widest(forecast) or [0]]))
        self._enable()
