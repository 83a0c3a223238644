import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog

from engine.inputs.distribution import input_distribution
from engine.jobs import finish
from engine.runs.proposed import is_proposed
from engine.runs.reading import read_runs, write_csv
from engine.runs.table import Column, Table
from engine.simulators.ground_motion.runs import simulate
from guiapp.pages.simulators import TOOLS
from guiapp.pages.simulators.command import joined, split
from guiapp.project import load, save
from guiapp.report import writing_report
from tests.docs.manual import EXAMPLES
from tests.simulators import programs
from tests.simulators.fitted_records import fitted_records, table_of
from tests.window.conftest import PATIENCE_MS, QUICK
from tests.window.gestures import enter, pick, tick


@pytest.fixture
def tool(shell, settle):
    def show(title):
        shell.open_tool(next(each for each in TOOLS if each.title == title))
        settle()
        (dialog,) = (each for each in shell.findChildren(QDialog) if each.isVisible())
        return dialog

    return show


@pytest.fixture
def own(tool, tmp_path):
    """A design of 24 runs of the input `load`."""
    dialog = tool("Your Simulator")
    dialog.inputs.add()
    enter(dialog.inputs.rows[0].name, "load")
    enter(dialog.inputs.rows[0].law.fields["high"], "3")
    enter(dialog.design.editors["runs"], "24")
    enter(dialog.execution.editors["workers"], "1")
    enter(dialog.command.fields["folder"], str(tmp_path))
    return dialog


def command(tmp_path, behaviour=""):
    return joined(
        [sys.executable, "-S", programs.__file__, str(tmp_path / "log"), "{run}", "{load}", "{seed}", behaviour]
    )


def started(tmp_path):
    return (
        [int(line.split()[0]) for line in (tmp_path / "log").read_text().splitlines()]
        if (tmp_path / "log").exists()
        else []
    )


def distribution(document):
    return input_distribution(document.sample, document.settings.distributions).to_declared()


def test_a_program_from_design_to_report_stopped_and_resumed(own, tool, shell, qtbot, settle, tmp_path):
    document = shell.document
    enter(own.command.fields["arguments"], command(tmp_path, "wait"))
    own.run_button.click()
    qtbot.waitUntil(lambda: 4 in started(tmp_path), timeout=PATIENCE_MS)
    own.stop.click()
    settle()
    assert document.table is None and "finished runs are kept" in own.banner.text()

    save(document.project, tmp_path / "p.stochsense")
    document.reset(load(tmp_path / "p.stochsense"))
    own = tool("Your Simulator")
    assert started(tmp_path) == [1, 2, 3, 4]  # opening the project and the dialog ran nothing
    (tmp_path / "release").touch()
    own.run_button.click()
    settle()
    assert started(tmp_path) == [1, 2, 3, 4, *range(4, 25)]  # only the run that was cut short began again
    table = document.table
    expected = [
        programs.result(x, int(seed)) for x, seed in zip(table["load"].values, table["seed"].values, strict=True)
    ]
    assert table["run"].values.tolist() == list(range(1, 25)) and table["stress"].values.tolist() == expected
    assert document.settings.distributions.marginals["load"].high == 3

    document.change_settings("", QUICK)
    own.banner.buttons[0].click()
    settle()
    assert document.output.inputs[0].verdict == "influential"
    finish(writing_report(document.analysis, tmp_path / "report.html"))
    assert "stress" in (tmp_path / "report.html").read_text()

    next_runs = tool("Where to Run Next")
    next_runs.count.setValue(3)
    settle()
    next_runs.run_button.click()
    settle()
    assert started(tmp_path)[-3:] == [25, 26, 27] and is_proposed(document.table).sum() == 3
    assert document.title == "Untitled"
    assert len(document.sample.y) == 27 and not document.is_current and not next_runs.run_button.isEnabled()


def test_failures_time_outs_and_starting_afresh(own, shell, settle, answers, tmp_path):
    enter(own.design.editors["runs"], "5")
    own.run_button.click()
    assert "Give the command" in own.banner.text()
    enter(own.command.fields["arguments"], "'unclosed")
    assert "not closed" in own.command.banner.text()
    enter(own.command.fields["arguments"], command(tmp_path, "fail"))
    own.run_button.click()
    settle()
    assert "Runs 4 and 5 exited with code 1: the mesh is tangled" in own.banner.text()
    assert shell.document.table.failures[0].runs == (4, 5)

    enter(own.command.fields["arguments"], joined([sys.executable, "-S", "-c", "import time; time.sleep(60)"]))
    enter(own.execution.editors["timeout"], "0.05")
    answers["ask"].extend(["Replace"] * 2)
    own.run_button.click()
    settle()
    assert "was changed" in own.banner.text()
    own.banner.buttons[0].click()
    settle()
    assert "Every run failed" in own.banner.text() and shell.document.table.failed_runs == 2
    assert len(list((tmp_path / "stochsense-runs").glob("*-until-*/outcomes/*"))) == 5


def typed(qtbot, dialog, *texts):
    """Type into one field after another, as Tab leads to them. None leaves a field as it is."""
    for text in texts:
        if text is not None:
            qtbot.keyClicks(dialog.focusWidget(), text)
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
        assert not dialog.inputs.banner.text()


def test_the_grid_is_typed_and_tabbed_through(tool, qtbot, settle):
    dialog = tool("Your Simulator")
    dialog.tabs.setCurrentWidget(dialog.inputs)
    dialog.activateWindow()
    qtbot.waitActive(dialog).__exit__(None, None, None)
    for texts in (
        ("span", None, None, "20", "30"),
        ("soil", "Cat", "clay, sand, 3.10", "0.5, 0.2, 0.3"),
        ("load", "Log-n", "Mean and C", "100", "20%"),
        ("gap", "Nor", "Two", "10", "1", "90", "3", "0"),
    ):
        dialog.inputs.add()
        typed(qtbot, dialog, *texts)
    span, soil, load, gap = dialog.own.inputs.marginals.values()
    assert (span.low, span.high, soil.names, soil.probabilities) == (20, 30, ("clay", "sand", "3.10"), (0.5, 0.2, 0.3))
    assert (load.median, gap.mean, gap.sd, gap.minimum) == pytest.approx((100 / 1.04**0.5, 2, 1 / 1.28155, 0), rel=1e-5)
    assert dialog.inputs.rows[2].law.fields["cv"].text() == "20%"

    enter(dialog.inputs.rows[0].law.fields["low"], "40")
    dialog.export()
    assert dialog.inputs.banner.text() == "span: low must be less than high."


def point_at(view, text):
    view.moveCursor(QTextCursor.MoveOperation.Start)
    assert view.find(text)
    (cursor := view.textCursor()).setPosition(cursor.position() - 1)
    view.setTextCursor(cursor)


@pytest.mark.skipif(not shutil.which("ccx"), reason="needs CalculiX")
def test_calculix_from_its_deck_to_a_report(shell, visit, settle, answers, tmp_path):
    visit("start").own_simulator.click()
    settle()
    (dialog,) = (each for each in shell.findChildren(QDialog) if each.isVisible())
    answers["file_to_open"].append(Path(shutil.copy(EXAMPLES / "beam.inp", tmp_path)))
    dialog.decks.open()
    enter(dialog.command.fields["arguments"], "ccx -i beam")
    for number, name in ("210000.", "E"), ("7.85E-9", "density"), ("2, 100.", "load"):
        point_at(dialog.decks.view, number)
        answers["text"].append(name)
        dialog.decks.mark.click()
    dialog.test_button.click()
    settle()
    pick(dialog.results.chooser, "beam.dat")
    point_at(dialog.results.view, dialog.results.view.text().split("\n")[3].split()[2])
    answers["text"].append("sag")
    dialog.results.mark.click()
    dialog.test_button.click()
    settle()
    assert dialog.banner.level == "good" and "sag = " in dialog.banner.text()

    shell.document.change_settings("", QUICK)
    enter(dialog.design.editors["runs"], "30")
    enter(dialog.goal.editors["budget"], "60")
    dialog.run_button.click()
    settle()
    table, output = shell.document.table, shell.document.output
    assert "Settled" in dialog.banner.text() and shell.document.is_current
    assert [each.verdict for each in output.inputs] == ["influential", "negligible", "influential"]
    by_theory = 4 * table["load"].values * 500**3 / (table["E"].values * 20 * 10**3)
    np.testing.assert_allclose(table["sag"].values, by_theory, rtol=0.03)
    finish(writing_report(shell.document.analysis, tmp_path / "report.pdf"))
    assert (tmp_path / "beam.inp").read_bytes() == (EXAMPLES / "beam.inp").read_bytes()


def test_exporting_a_design_and_undoing(own, shell, settle, answers, tmp_path):
    own.inputs.add()
    enter(own.inputs.correlation, "0.9")
    pick(own.design.editors["method"], "Sobol")
    enter(own.design.editors["replicates"], "2")
    answers["file_to_save"].append(tmp_path / "design.csv")
    own.export()
    settle()
    design = read_runs(tmp_path / "design.csv")
    assert design.names == ("run", "seed", "load", "x1") and design.runs == own.grid.runs.rowCount() == 48
    assert np.corrcoef(design["load"].values, design["x1"].values)[0, 1] > 0.8
    shell.document.history.undo()
    assert own.design.editors["replicates"].text() == "1"


@pytest.mark.parametrize("words", [("C:\\Program Files\\m.exe", "{a}", "#1"), ("it's", 'a "b"', "", "$(x);&")])
def test_a_command_line_reads_back_as_its_words(words):
    assert split(joined(words)) == words


def test_the_ground_motion_study(tool, shell, settle):
    document = shell.document
    document.change_settings("", QUICK)
    dialog = tool("Ground Motion")
    assert "not the 2011 calibration" in dialog.note.text()
    assert {"Hysteresis loop", "Pulse and residual"} <= {chart.title for chart in dialog.plot.figure.charts}
    enter(dialog.forms["scenario"].editors["magnitude"], "8.5")
    assert "outside the calibrated range" in dialog.note.text()
    enter(dialog.forms["scenario"].editors["magnitude"], "7")
    enter(dialog.forms["oscillator"].editors["period"], "1")
    pick(dialog.forms["motion"].editors["pulse"], "Never")
    tick(dialog.inputs, "f_mid", False)
    enter(dialog.forms["study"].editors["runs"], "40")
    pick(dialog.forms["study"].editors["model"], "Thesis")
    settle()
    settings, peak = dialog.settings, dialog.plot.figure.charts[3].layers[1].y[0]
    assert (settings.scenario.magnitude, settings.oscillator.period, settings.inputs) == (7, 1, ("Ia", "D5_95"))
    dialog.generate(True)
    settle()
    assert np.array_equal(document.sample.y, finish(simulate(settings, 40))["peak_displacement"].values)
    assert document.sample.y[0] == abs(peak) and document.output.model == "thesis" and document.is_current

    before, next_runs = distribution(document), tool("Where to Run Next")
    next_runs.run_button.click()
    settle()
    assert is_proposed(document.table).sum() == 20 and distribution(document) == before


def test_stopping_ground_motions_leaves_the_runs(with_runs, tool, settle, answers):
    table, dialog = with_runs.document.table, tool("Ground Motion")
    enter(dialog.forms["study"].editors["runs"], "1000000")
    answers["ask"].append("Replace")
    dialog.generate(False)
    dialog.stop.click()
    settle()
    assert with_runs.document.table is table and dialog.tabs.isEnabled()


def test_a_recorded_pulse(tool, shared, settle, answers, tmp_path):
    tab = tool("Ground Motion").recorded
    (tmp_path / "bad.AT2").write_text("not a record")
    answers["file_to_open"].extend([tmp_path / "bad.AT2", shared / "data/records/RSN181_IMPVALL.H_H-E06230.AT2"])
    tab.open()
    settle()
    assert "bad.AT2" in tab.banner.text() and tab.banner.level == "error"
    tab.open()
    settle()
    figures = dict(tab.figures.model().table.rows)
    assert figures["Baker's verdict"] == "pulse" and figures["Tp (s)"] == pytest.approx(3.8, abs=0.2)
    assert len(tab.plot.figure.charts) == 4


def test_a_calibration_of_ones_own(tool, settle, answers, tmp_path):
    dialog = tool("Ground Motion")
    write_csv(table_of(fitted_records(80)), tmp_path / "records.csv")
    answers["file_to_open"].extend([tmp_path / "records.csv", tmp_path / "mine.json"])
    answers["file_to_save"].append(tmp_path / "mine.json")
    dialog.calibration.calibrate()
    settle()
    mine = dialog.settings.calibration
    assert "calibrated on 80 records" in dialog.note.text() and dialog.plot.figure
    dialog.calibration.save()
    settle()
    dialog.calibration.reset.click()
    assert dialog.settings.calibration is None
    dialog.calibration.load()
    settle()
    assert dialog.settings.calibration == mine


def test_an_exported_batch_comes_back_without_its_mark(with_analysis, tool, settle, answers, tmp_path):
    document, dialog = with_analysis.document, tool("Where to Run Next")
    before = distribution(document)
    assert dialog.curves.figure and dialog.places.figure and not dialog.run_button.isEnabled()
    answers["file_to_save"].append(path := tmp_path / "batch.csv")
    dialog.export_button.click()
    settle()
    inputs = [read_runs(path)[name] for name in document.sample.names]
    write_csv(Table((*inputs, Column("y", np.sin(inputs[0].values)))), path)
    answers["files_to_open"].append([path])
    with_analysis.filing.choose_more_runs()
    settle()
    assert len(document.sample.y) == 300 and distribution(document) == before
    assert dialog.empty.isVisible() and dialog.empty.title.text() == "Analyse the runs first"
