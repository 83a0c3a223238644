"""What the simulators' dialogs share: one job at a time, with its progress and a way to stop it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from engine.inputs.declared import Declared
from engine.runs.selection import Selection
from engine.runs.table import Table
from engine.study import Questions, Settings
from engine.wording import counted
from guiapp.pages.controls import button, column, row
from guiapp.project.setups import Setups
from guiapp.window import dialogs
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import ElidedLabel
from guiapp.window.worker import Work, Worker


def fresh_settings(settings: Settings, declared: Declared) -> Settings:
    """The settings for new runs, without whatever they said of the earlier columns."""
    request: dict[str, Any] = {"groups": {}, "conditionals": ()}
    fresh = {"selection": Selection(), "distributions": declared, "request": request, "questions": Questions()}
    return settings.changed(fresh)


class SimulatorDialog(QDialog):
    """The base of the simulators' dialogs. It leaves the window usable, and closes when another project is opened."""

    def __init__(self, shell: Shell, title: str) -> None:
        super().__init__(shell)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.shell, self.document, self.runner = shell, shell.document, Worker(self)
        self.banner, self.stage, self.bar = Banner(), ElidedLabel(), QProgressBar(textVisible=False)
        self.stop = button("Stop", self._stop)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedSize(180, 10)
        self._idle: Sequence[QWidget] = ()
        self._stopped = ""
        self.runner.state_changed.connect(self._show_progress)
        self.runner.progressed.connect(self._show_progress)
        self.document.replaced.connect(self._abandon)
        self.resize(QSize(1180, 660).boundedTo(self.screen().availableSize() - QSize(40, 70)))

    def lay_out(self, body: QWidget, *buttons: QPushButton) -> None:
        """Lay out the body and the buttons, which rest while a job runs."""
        self._idle = (body, *buttons)
        footer = row((self.stage, 1), self.bar, self.stop, *buttons, button("Close", self.reject))
        self.setLayout(column((body, 1), self.banner, footer))
        self._show_progress()

    def show(self) -> None:
        """Show the dialog. If one like it is already open, that one comes forward instead."""
        if twin := next((d for d in self.shell.findChildren(type(self)) if d is not self and d.isVisible()), None):
            twin.raise_()
            twin.activateWindow()
            self._abandon()
        else:
            super().show()

    def start(
        self,
        work: Work,
        done: Callable[[Any], object],
        stopped: str = "",
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Start a job. `stopped` is said if the user stops it."""
        self._stopped = stopped
        self.banner.clear()
        self.runner.start(work, done, failed or self.banner.error)

    def saved(self, path: Path, advice: str = "") -> None:
        self.banner.tell("good", f"Saved {path}. {advice}".strip())

    def may_replace_runs(self) -> bool:
        if (table := self.document.table) is None:
            return True
        detail = f"The new runs take the place of its {counted(table.runs, 'run')}. Undo brings those back."
        return dialogs.ask(self, "Replace this project's runs?", detail, ["Replace"]) is not None

    def replace_runs(self, step: str, table: Table, declared: Declared, setups: Setups, **settings: Any) -> None:
        """Put new runs in the project, with fresh settings."""
        fresh = fresh_settings(self.document.settings, declared).changed(settings)
        self.document.edit(step, table=table, settings=fresh, setups=setups)
        self.shell.go("runs")

    def reject(self) -> None:
        if not self.runner.busy or dialogs.ask(self, "Stop and close?", self._stopped, ["Stop"]):
            self._abandon()

    def _abandon(self) -> None:
        for worker in self.findChildren(Worker):
            worker.cancel()
        super().reject()

    def _stop(self) -> None:
        self.runner.cancel()
        self.banner.info(f"Stopped. {self._stopped}".strip())

    def _show_progress(self) -> None:
        busy, progress = self.runner.busy, self.runner.progress
        self.stop.setVisible(busy)
        self.bar.setVisible(busy)
        for widget in self._idle:
            widget.setEnabled(not busy)
        self.stage.setText(progress.stage if progress else "Starting…" * busy)
        fraction = progress.fraction if progress else None
        self.bar.setRange(0, 0 if fraction is None else 1000)
        self.bar.setValue(round(1000 * (fraction or 0)))
