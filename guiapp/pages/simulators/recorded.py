"""The velocity pulse in a recorded motion."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.jobs import Job
from engine.simulators.ground_motion.accelerogram import read_at2
from engine.simulators.ground_motion.extraction import extract_pulse
from engine.simulators.ground_motion.parameters import PARAMETERS
from engine.simulators.ground_motion.pulse_fit import fit_pulse
from guiapp.charts.chart import Panels
from guiapp.charts.motion import recorded_pulse
from guiapp.findings.table import Cell, Table
from guiapp.pages.controls import button, column, row
from guiapp.plots import Plot
from guiapp.window import dialogs
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.table import TableView
from guiapp.window.worker import Worker

_INVITATION = "Open a recorded motion, a PEER .AT2 file, to see its velocity pulse and the model's pulse fitted to it."


class RecordedTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot, self.figures, self.banner, self.worker = Plot(), TableView(), Banner(), Worker(self)
        self.figures.setFixedWidth(52 * self.fontMetrics().averageCharWidth())
        self.figures.horizontalHeader().setStretchLastSection(True)
        self.plot.set_message(_INVITATION)
        self.setLayout(
            row(column(button("&Open a Record…", self.open), self.figures), (column(self.banner, (self.plot, 1)), 1))
        )

    def open(self) -> None:
        if path := dialogs.file_to_open(self, "Open a recorded motion", "PEER records (*.AT2 *.at2);;All files (*)"):
            self.banner.info(f"Looking for a pulse in {path.name}…")
            self.worker.start(partial(_examining, path), self._show, self.banner.error)

    def _show(self, found: tuple[Panels, Table]) -> None:
        self.banner.clear()
        self.plot.set_figure(found[0])
        self.figures.set_table(found[1])


def _examining(path: Path) -> Job[tuple[Panels, Table]]:
    extraction = yield from extract_pulse(read_at2(path))
    fit = (yield from fit_pulse(extraction)) if extraction.is_worth_fitting else None
    rows: list[tuple[Cell, Cell]] = [
        ("Baker's verdict", extraction.verdict),
        ("Pulse indicator", extraction.indicator),
        ("By the 2014 rule", "pulse" if extraction.pulse_by_2014 else "no pulse"),
        ("Peak velocity (cm/s)", extraction.peak_velocity),
        ("Wavelet's period (s)", float(extraction.period)),
    ]
    if fit:
        for name, value in fit.parameters.items():
            rows.append((name + f" ({PARAMETERS[name].unit})" * bool(PARAMETERS[name].unit), float(value)))
        rows.append(("Share of the pulse missed", fit.unexplained))
    return replace(recorded_pulse(extraction, fit), title=path.name), Table(path.stem, ("Figure", "Value"), rows)
