"""The user's own simulator: its program, its inputs, and the runs to make."""

from functools import partial
from pathlib import Path
from typing import Any, get_args

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSplitter, QWidget

from engine.errors import InputError
from engine.inputs.declared import Declared
from engine.inputs.design import Method
from engine.inputs.editing import renamed
from engine.inputs.marginals import Marginal
from engine.planning.goal import Goal
from engine.runs.table import Table
from engine.runs.writing import writing_csv
from engine.simulators.external.command import Command
from engine.simulators.external.execution import Execution
from engine.simulators.external.placeholders import with_name
from engine.simulators.external.trial import TrialRun
from engine.wording import listed
from guiapp.pages.controls import button, column, panel, row, scrolling
from guiapp.pages.runs.grid import Grid
from guiapp.pages.simulators.command import CommandForm
from guiapp.pages.simulators.decks import Decks
from guiapp.pages.simulators.declaring import DeclaringTab, check_name
from guiapp.pages.simulators.dialog import SimulatorDialog, fresh_settings
from guiapp.pages.simulators.results import Results
from guiapp.pages.simulators.running import RESUMABLE, Made, design_of, making, testing
from guiapp.project.setups import Design, OwnSimulator, Setups
from guiapp.window import dialogs
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.buttons import PrimaryButton
from guiapp.window.widgets.form import RecordForm
from guiapp.window.widgets.tabs import FlatTabs
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_KEYS = QKeySequence.StandardKey
_NO_COMMAND = Command(arguments=("",))  # holds the decks until there is a program


class OwnSimulatorDialog(SimulatorDialog):
    """The dialog for the user's simulator. Every edit goes into the project. Only Test and Run start a program."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Your Simulator")
        self._previewed: object = None
        self._folder = self.document.path.absolute().parent if self.document.path else Path.home()
        self.command, self.decks, self.results, self.inputs = CommandForm(), Decks(), Results(), DeclaringTab()
        self.design, self.goal, self.execution = RecordForm(Design), RecordForm(Goal), RecordForm(Execution)
        self.grid, self.note, self.previewer, self.tabs = Grid("The design"), Banner(), Worker(self), FlatTabs()
        self._connect()
        for name, tab in self._tabs().items():
            self.tabs.addTab(tab, name)
        self.test_button = button("&Test", self.test, "Make one run, and show what went in and what came out")
        self.run_button = PrimaryButton("&Run or Resume")
        self.run_button.setAutoDefault(False)
        self.run_button.clicked.connect(lambda: self.run())
        export = button("&Export Design…", self.export, "Save the design as CSV, to run it elsewhere")
        self.lay_out(self.tabs, export, self.test_button, self.run_button)
        self.document.changed.connect(self._refresh)
        self._refresh()

    def _connect(self) -> None:
        self.command.edited.connect(lambda fields: self._change_command("Change the command", **fields))
        self.decks.edited.connect(lambda decks: self._change_command("Change the deck", decks=decks))
        self.decks.opened.connect(self._start_beside)
        self.decks.marked.connect(self._add_input)
        self.results.edited.connect(lambda readings: self._change_command("Change the results", readings=readings))
        for part in self.decks, self.results:
            part.failed.connect(self.banner.error)
        self.inputs.edited.connect(lambda declared, step: self._change(step, inputs=declared))
        self.inputs.renamed.connect(self._rename)
        for name, form in ("design", self.design), ("goal", self.goal), ("execution", self.execution):
            form.edited.connect(lambda record, step, name=name: self._change(step, **{name: record}))
        history = self.document.history
        for action, key in (history.createUndoAction(self), _KEYS.Undo), (history.createRedoAction(self), _KEYS.Redo):
            action.setShortcuts(key)
            self.addAction(action)

    def _tabs(self) -> dict[str, QWidget]:
        self.execution.editors["timeout"].setPlaceholderText("None")
        self.goal.editors["budget"].setPlaceholderText("Just the design")
        self.goal.editors["limit"].setPlaceholderText("None: settle the verdicts")
        self.design.editors["method"].setItemText(get_args(Method).index("lhs"), "Latin hypercube")
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(self.decks)
        split.addWidget(self.results)
        split.setSizes([460, 640])
        runs = column(self.design, Label("Until resolved", "heading"), self.goal, None)
        more = column(Label("Files and outputs", "heading"), self.command.more, None)
        how = column(Label("Running it", "heading"), self.execution, None)
        return {
            "1  Program": panel(column(self.command, (split, 1)), 9),
            "2  Inputs": self.inputs,
            "3  Runs": panel(row(scrolling(runs, 66), (column(self.note, (self.grid, 1)), 1)), 9),
            "Options": panel(row((scrolling(more), 3), (scrolling(how), 2)), 9),
        }

    @property
    def own(self) -> OwnSimulator:
        return self.document.project.setups.own

    @property
    def _command(self) -> Command:
        return self.own.command or _NO_COMMAND.changed({"folder": str(self._folder)})

    def export(self) -> None:
        own = self.own
        if self._has_inputs() and (
            path := dialogs.file_to_save(self, "Export the design", "design.csv", "CSV (*.csv)")
        ):
            advice = "Run each row, add the outputs as further columns, and open the file."
            self.start(lambda: writing_csv(design_of(own), path), lambda _: self.saved(path, advice))

    def test(self) -> None:
        if self._has_program() and self._has_inputs():
            self.start(partial(testing, self.own), self._show_trial)

    def run(self, afresh: bool = False) -> None:
        if self._has_program() and self._has_inputs() and self.may_replace_runs():
            settings = fresh_settings(self.document.settings, self.own.inputs)
            self.start(partial(making, self.own, settings, afresh), self._keep, RESUMABLE, self._fail)

    def _has_program(self) -> bool:
        if not (is_ready := self.command.commit() and self.own.program is not None):
            self.tabs.setCurrentIndex(0)
            self.banner.error("Give the command that starts your program, or export the design to run it elsewhere.")
        return is_ready

    def _has_inputs(self) -> bool:
        if not (is_sound := self.inputs.is_sound()):
            self.tabs.setCurrentWidget(self.inputs)
        return is_sound

    def _show_trial(self, trial: TrialRun) -> None:
        self.tabs.setCurrentIndex(0)
        self.results.show_trial(trial)
        warnings = [each.text for each in trial.diagnostics]
        read = listed([f"{name} = {value:.7g}" for name, value in trial.outputs.items()], 5)
        if not (self._command.readings or self._command.outputs) and not trial.failure.startswith(
            ("exited", "was", "timed")
        ):
            unmarked = f"As it stands, it would read {read}." * bool(read)
            self.banner.info(" ".join(["The program ran. Mark the results in its output.", unmarked, *warnings]))
        elif trial.failure:
            self.banner.error(f"The test run {trial.failure}.")
        else:
            self.banner.tell("warning" if warnings else "good", " ".join([f"The test run gave {read}.", *warnings]))

    def _keep(self, made: Made) -> None:
        self.document.edit(
            "Run the simulator", table=made.study.table, settings=made.study.settings, setups=Setups(own=self.own)
        )
        if made.analysis:
            self.document.add_analysis(made.analysis)
        self.shell.go("results" if made.analysis else "runs")
        action = ("Show the Results", self.reject) if made.analysis else ("Analyse", self._analyse)
        self.banner.tell("warning" if made.study.table.failures else "good", made.text, action)

    def _fail(self, message: str) -> None:
        about_journal = "journal" in message or message.startswith(("Every run failed", "Stopped, since"))
        self.banner.error(message, *[("Start Afresh", partial(self.run, True))] * about_journal)

    def _analyse(self) -> None:
        self.shell.analyser.analyse()
        self.reject()

    def _change(self, step: str, **changes: Any) -> None:
        self.document.edit(step, merge=True, setups=self.document.project.setups.changed({"own": changes}))

    def _change_command(self, step: str, **changes: Any) -> None:
        if (command := self._command.changed(changes)) != self._command:
            self.banner.clear()
            self._change(step, command=command)

    def _start_beside(self, deck: Path) -> None:
        if self._command.folder == str(Path.home()):
            self._change_command("Change the deck", folder=str(deck.parent))

    def _add_input(self, decks: dict[str, str], name: str, law: Marginal) -> None:
        """Declare an input that was marked in a deck. One that is declared already may stand in several places."""
        declared = self.own.inputs
        try:
            check_name(name, Declared())
            declared = declared.changed({"marginals": declared.marginals | {name: declared.marginals.get(name, law)}})
        except InputError as error:
            self.banner.error(str(error))
            return
        self.document.end_gesture()
        self._change("Make an input", inputs=declared, command=self._command.changed({"decks": decks}))
        self.banner.info(f"{name} is {declared.marginals[name].describe()} for now. Say how it varies under Inputs.")

    def _rename(self, old: str, new: str) -> None:
        changes: dict[str, Any] = {"inputs": renamed(self.own.inputs, old, new)}
        if command := self.own.command:
            decks = {name: with_name(text, old, new) for name, text in command.decks.items()}
            changes["command"] = {
                "decks": decks,
                "arguments": [with_name(word, old, new) for word in command.arguments],
            }
        self._change("Rename an input", **changes)

    def _refresh(self) -> None:
        own, command = self.own, self._command
        self.command.show_command(command)
        self.decks.show_decks(command.decks)
        self.results.show_readings(command.readings, command.output_file)
        self.inputs.show_inputs(own.inputs)
        for form, record in (self.design, own.design), (self.goal, own.goal), (self.execution, own.execution):
            form.set_record(record)
        if self._previewed != (own.inputs, own.design):
            self._previewed = own.inputs, own.design
            self.previewer.start(partial(design_of, own), self._preview, partial(self._preview, None))

    def _preview(self, design: Table | None, fault: str = "") -> None:
        self.note.warning(fault)
        self.grid.setVisible(design is not None)
        if design:
            self.grid.runs.show_runs(design)
