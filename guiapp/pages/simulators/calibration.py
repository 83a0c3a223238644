"""The coefficients that turn a scenario into a motion's parameters."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from engine.files import replacing
from engine.jobs import Job
from engine.runs.reading import reading_runs
from engine.simulators.ground_motion.calibration import Calibration, read_calibration
from engine.simulators.ground_motion.regression import NUMERIC_FIELDS, calibrate
from guiapp.findings.table import Table
from guiapp.pages.controls import button, caption, column, row
from guiapp.window import dialogs
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.table import TableView
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_KINDS = "Calibration (*.json)"
_HOW = (
    f"A table of your own has a row per record, and the columns fault, {', '.join(NUMERIC_FIELDS)} and each "
    "parameter above. Each parameter's normal score is regressed on the scenario, as in section 5.2.2 of the thesis."
)


class CalibrationTab(QWidget):
    chosen = Signal(object)  # a Calibration, or None for the published one

    def __init__(self) -> None:
        super().__init__()
        self._shown: Calibration | None = None
        self.description, self.credit, self.table = Label(), Label(style="muted"), TableView()
        self.banner, self.worker = Banner(), Worker(self)
        self.anchor = QDoubleSpinBox(minimum=0.01, maximum=0.99, singleStep=0.05, value=0.3)
        self.anchor.setToolTip("The share of the intensity at which the table's f_mid was measured; 0.45 in the thesis")
        self.reset = button("Use the Published One", lambda: self.chosen.emit(None))
        actions = row(
            button("Calibrate from a &Table…", self.calibrate),
            caption("with f_mid at share", self.anchor),
            self.anchor,
            None,
            button("&Load…", self.load),
            button("&Save…", self.save),
            self.reset,
        )
        self.setLayout(
            column(self.description, self.credit, (self.table, 1), Label(_HOW, "muted"), self.banner, actions)
        )

    def show_calibration(self, calibration: Calibration, own: bool) -> None:
        if calibration is not self._shown:
            self._shown = calibration
            self.description.setText(calibration.description)
            self.credit.setText(calibration.credit)
            self.table.set_table(_coefficients(calibration))
            self.reset.setEnabled(own)
            self.banner.clear()

    def calibrate(self) -> None:
        if path := dialogs.file_to_open(self, "Open a table of fitted records", dialogs.RUNS):
            self.banner.info("Calibrating…")
            self.worker.start(partial(_calibrating, path, self.anchor.value()), self.chosen.emit, self.banner.error)

    def load(self) -> None:
        if path := dialogs.file_to_open(self, "Load a calibration", _KINDS):
            self.worker.start(partial(read_calibration, path), self.chosen.emit, self.banner.error)

    def save(self) -> None:
        if self._shown and (path := dialogs.file_to_save(self, "Save the calibration", "calibration.json", _KINDS)):
            done = partial(self.banner.tell, "good", f"Saved {path}.")
            self.worker.start(partial(_write, self._shown, path), lambda _: done(), self.banner.error)


def _calibrating(path: Path, anchor: float) -> Job[Calibration]:
    return calibrate((yield from reading_runs(path)), anchor)


def _write(calibration: Calibration, path: Path) -> None:
    with replacing(path) as file:
        file.write(calibration.model_dump_json(indent=2).encode() + b"\n")


def _coefficients(calibration: Calibration) -> Table:
    kinds = {"with a pulse": calibration.with_pulse, "without": calibration.without_pulse}
    terms = list(dict.fromkeys(term for kind in kinds.values() for each in kind for term in each.mean))
    rows = [
        (each.name, motions, each.marginal.family, each.sd, *map(each.mean.get, terms))
        for motions, kind in kinds.items()
        for each in kind
    ]
    return Table("Coefficients", ("Parameter", "Motions", "Marginal", "Deviation", *terms), rows)
