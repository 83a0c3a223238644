"""The window's contents: steps down the left, the output chooser and Analyse above, and the page."""

import pkgutil
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QMainWindow, QStackedWidget, QVBoxLayout

from guiapp.pages import STEPS, Tool
from guiapp.window import dialogs
from guiapp.window.header import Header
from guiapp.window.menus import Menus
from guiapp.window.page import Page
from guiapp.window.page_frame import PageFrame
from guiapp.window.recovery import Recovery
from guiapp.window.shell import Shell
from guiapp.window.sidebar import Sidebar
from guiapp.window.status import StatusBar
from guiapp.window.warm_up import WarmUp
from guiapp.window.widgets.banner import Action, Banner
from guiapp.window.worker import Worker, stop_all


class Workbench(Shell):
    dropped = Signal(list)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.step = ""
        self.sidebar, self.header, self.banner = Sidebar(self), Header(self), Banner()
        self.frames = {key: PageFrame(self, step) for key, step in STEPS.items()}
        self.status, self.menus = StatusBar(self), Menus(window, self)
        self.recovery, self.warm_up = Recovery(self), WarmUp(self)
        self._stack, self._loader = QStackedWidget(), Worker(self)
        window.setStatusBar(self.status)
        self._lay_out()
        self._connect()
        self.watch(self.filing.saver, "Saving", cancellable=False)
        self.watch(self.importer, "Opening")
        self.watch(self.exporter, "Writing the report")
        self.watch(self.analyser, "Analysing")
        self._retitle()
        self.go("start")

    @property
    def page(self) -> Page | None:
        """The present step's page, once it has loaded."""
        return self.frames[self.step].page

    def greet(self) -> None:
        self.recovery.offer()
        self.warm_up.begin()

    def shut_down(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        for worker in self.findChildren(Worker):
            worker.cancel()
        stop_all(0)
        self.filing.saver.wait()
        self.recovery.close()
        self.document.history.blockSignals(True)  # it clears itself when destroyed, after the menus have gone

    def _lay_out(self) -> None:
        row, column = QHBoxLayout(self), QVBoxLayout()
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.sidebar)
        row.addLayout(column, 1)
        column.setContentsMargins(14, 8, 14, 2)
        column.setSpacing(6)
        for widget in (self.header, self.recovery.banner, self.warm_up.banner, self.banner):
            column.addWidget(widget)
        column.addWidget(self._stack, 1)
        for frame in self.frames.values():
            self._stack.addWidget(frame)

    def _connect(self) -> None:
        self.step_wanted.connect(self._show_step)
        self.help_wanted.connect(self._show_help)
        self.tool_wanted.connect(self._show_tool)
        self.dropped.connect(self._take_drop, Qt.ConnectionType.QueuedConnection)  # a prompt would hold up the drag
        self.document.changed.connect(self._retitle)
        for worker in (self.importer, self.analyser, self.exporter, self.filing.saver):
            worker.state_changed.connect(partial(self._clear_if_busy, worker))
        self.importer.failed.connect(self._show_import_failure)
        self.analyser.failed.connect(self._show_analysis_failure)
        self.filing.failed.connect(partial(self._complain, action=("Save As…", self.filing.save_as)))
        self.exporter.failed.connect(self._complain)
        self.exporter.exported.connect(lambda path: self.say(f"Wrote {path}"))
        self.filing.saved.connect(lambda: self.say(f"Saved {self.document.path}"))
        for key in ("runs", "fit"):  # otherwise built just as heavy work starts
            self.warm_up.imported.connect(self.frames[key].load)
        self.analyser.started.connect(self._follow_analysis)
        self.analyser.analysed.connect(self._show_result)

    def _show_step(self, key: str) -> None:
        self.step = key
        self.document.end_gesture()
        self.sidebar.show_step(key)
        self.header.show_step(STEPS[key])
        self._stack.setCurrentWidget(self.frames[key])

    def _follow_analysis(self) -> None:
        if self.analyser.study:
            self.go("results" if self.analyser.study.settings.is_direct or self.analyser.asking else "fit")

    def _show_result(self) -> None:
        """Announce that the analysis has finished. Only someone who is waiting for it is taken to the result."""
        QApplication.alert(self.window())
        self.say("The analysis has finished.")
        if self.step == "fit" and not self.analyser.continuing:
            self.go("results")

    def _show_help(self, topic: str) -> None:
        from guiapp.window.help.browser import HelpBrowser

        browser = self.findChild(HelpBrowser) or HelpBrowser(self)
        browser.show_topic(topic or self.step)

    def _show_tool(self, tool: Tool) -> None:
        self._loader.start(partial(pkgutil.resolve_name, tool.target), lambda kind: kind(self).show())

    def _take_drop(self, paths: list[Path]) -> None:
        choice: str | None = "New Project"
        if self.document.table and paths[0].suffix.lower() != ".stochsense":
            question, detail = (
                f"Open {paths[0].name}?",
                "Its runs can begin a new project, or go below the present runs.",
            )
            choice = dialogs.ask(self, question, detail, ["New Project", "Append Runs"])
        if choice:
            (self.filing.open if choice == "New Project" else self.importer.append_runs)(paths)

    def _show_import_failure(self, message: str) -> None:
        self._complain(message)
        if self.importer.attempted:
            self.go("runs")

    def _show_analysis_failure(self, message: str) -> None:
        """Say why an analysis failed. The Runs step explains a selection that fails, and is where to mend it."""
        if message == self.document.selection_error:
            self.go("runs")
            self.say("Nothing was analysed. The message above the runs says why.")
        else:
            self._complain(message)

    def _complain(self, message: str, action: Action | None = None) -> None:
        self.banner.error(message, *filter(None, [action]), ("Dismiss", self.banner.clear))

    def _clear_if_busy(self, worker: Worker) -> None:
        if worker.busy:
            self.banner.clear()

    def _retitle(self) -> None:
        title = self.document.title.replace("[*]", "[*][*]")
        self.window().setWindowTitle(f"{title}[*] – Stochsense")
        self.window().setWindowModified(self.document.modified)
