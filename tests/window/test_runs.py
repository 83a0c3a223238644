import numpy as np
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication

from engine.runs.reading import read_runs
from engine.runs.table import Column, Table
from guiapp.project import Project, load, save
from tests.window.gestures import click_line, enter, pick


def write(path, seed=0, runs=200, separator=","):
    """Runs with two outputs, which fail with -999 where <b>x</b> is over 0.9."""
    rng = np.random.default_rng(seed)
    a, b = rng.random((2, runs))
    mesh = rng.integers(1, 4, runs)
    outputs = np.where(a > 0.9, -999, [3 * b + 0.1 * rng.normal(size=runs), a + 0.1 * rng.normal(size=runs)])
    header = separator.join(["run", "<b>x</b>", "load", "mesh", "y1", "y2"])
    np.savetxt(
        path, np.column_stack([range(runs), a, b, mesh, *outputs]), "%.8g", separator, header=header, comments=""
    )
    return path


@pytest.fixture
def opened(shell, settle, visit):
    def open_file(path):
        shell.filing.open([path])
        settle()
        return visit("runs")

    return open_file


@pytest.fixture
def page(opened, tmp_path):
    return opened(write(tmp_path / "runs.csv"))


def outputs(page):
    return [sample.output.name for sample in page.document.samples]


def recast(page, name, box, text):
    page.roles.view.selectRow([column.name for column in page.roles.model.columns].index(name))
    pick(box, text)


def test_choosing_outputs_ranks_the_inputs_at_once(page, settle):
    assert outputs(page) == ["y1", "y2"] and page.look.ranking.figure.y.categories[0] == "load"
    click_line(page.outputs, "y2")
    settle()
    assert outputs(page) == ["y2"] and page.look.ranking.figure.y.categories[0] == "<b>x</b>"
    assert page.look.scatter.figure.charts[0].x.label == "<b>x</b>"
    assert sum(page.look.histogram.figure.layers[0].heights) == len(page.document.sample.y)
    page.document.end_gesture()
    click_line(page.outputs, "failed", Qt.KeyboardModifier.ControlModifier)
    settle()
    assert outputs(page) == ["y2", "failed"]
    page.document.history.undo()
    settle()
    assert [item.text() for item in page.outputs.selectedItems()] == ["y2"]


def test_failed_runs_are_listed_and_can_be_studied(page, settle):
    failed = np.flatnonzero(page.document.table["<b>x</b>"].values > 0.9)
    assert page.excluded.reasons.lines == [f"{len(failed)} runs: failed, marked by -999"]
    assert page.excluded.grid.runs.runs.tolist() == failed.tolist()
    assert "Failure depends on <b>x</b>" in page.banner.text()
    page.excluded.study_failure.click()
    settle()
    assert outputs(page) == ["failed"] and page.look.ranking.figure.y.categories[0] == "<b>x</b>"
    enter(page.preview.meaning.failure_values, "many")
    assert "finite numbers" in page.preview.meaning.banner.text()
    enter(page.preview.meaning.failure_values, "none")
    settle()
    assert page.document.table.failed_runs == 0


def test_roles_and_kinds_are_undoable_and_take_their_settings_along(page, settle):
    document = page.document
    law = {"family": "uniform", "low": 0, "high": 1}
    document.change_settings(
        "", {"distributions": {"marginals": {"load": law}}, "request": {"groups": {"g": ["load", "mesh"]}}}
    )
    recast(page, "mesh", page.roles.kind, "Category")
    recast(page, "load", page.roles.role, "Ignored")  # before the first has finished
    settle()
    assert document.sample.names == ("<b>x</b>", "mesh") and document.table["mesh"].levels == ("1", "2", "3")
    assert not document.settings.distributions.names and document.settings.request.groups == {"g": ("mesh",)}
    assert page.roles.model.index(2, 4).data() == "You chose it"
    document.history.undo()
    settle()
    assert "load" in document.sample.names and document.settings.distributions.names == ("load",)


def test_an_unclear_role_is_asked_about(opened, settle, tmp_path):
    rng = np.random.default_rng(0)
    a, b, c = rng.random((3, 300))
    np.savetxt(
        tmp_path / "r.csv", np.array([a, b, a * b, c, a + c]).T, delimiter=",", header="a,b,area,c,sag", comments=""
    )
    page = opened(tmp_path / "r.csv")
    assert "Is 'area' an input" in page.banner.text() and not page.document.samples
    page.banner.buttons[2].click()
    settle()
    assert page.document.sample.names == ("a", "b", "c")


def test_formulas_are_tried_before_they_are_kept(page, settle, answers, tmp_path):
    formulas, document = page.formulas, page.document
    formulas.name.setText("gap")
    enter(formulas.formula, "y1 - y9")
    settle()
    assert "no column named 'y9'" in formulas.derived_error.text() and not document.modified
    enter(formulas.formula, "y1 - y2")
    settle()
    enter(formulas.condition, "load")
    settle()
    assert "not a condition" in formulas.filter_error.text()
    enter(formulas.condition, "load > 0.5")
    settle()
    table = document.table
    kept = (table["load"].values > 0.5) & ~table.failed
    assert np.array_equal(document.sample.y, (table["y1"].values - table["y2"].values)[kept])
    assert "outside the filter" in page.excluded.reasons.lines[0]
    answers["file_to_save"].append(tmp_path / "out.csv")
    page.export()
    settle()
    assert read_runs(tmp_path / "out.csv").names == (*table.names, "gap")
    formulas.derived.list.setCurrentRow(0)
    formulas.derived.remove.click()
    settle()
    assert outputs(page) == ["y1", "y2"]


def test_a_file_that_cannot_be_read_is_rescued_in_the_preview(opened, shell, settle, tmp_path):
    text = write(tmp_path / "plain.csv").read_text().replace("load", "сила")
    (tmp_path / "odd.csv").write_bytes(text.encode("utf_16_le"))
    page = opened(tmp_path / "odd.csv")
    assert page.preview.unread and page.preview.isVisible() and shell.document.table is None
    pick(page.preview.boxes["encoding"], "UTF-16, no mark")
    settle()
    assert "сила" in shell.document.table and "сила" in page.preview.lines.toPlainText()
    assert page.preview.boxes["separator"].currentText() == "Automatic (Comma)"


def test_next_months_file_opens_the_same_way(page, shell, settle, answers, tmp_path):
    pick(page.preview.boxes["separator"], "Comma")
    settle()
    recast(page, "mesh", page.roles.role, "Ignored")
    settle()
    click_line(page.outputs, "y2")
    save(shell.document.project, tmp_path / "p.stochsense")
    shell.document.reset(load(tmp_path / "p.stochsense"))
    settle()
    assert not page.preview.boxes["separator"].isEnabled()  # there is no file to read again
    answers["files_to_open"].append([write(tmp_path / "february.csv", 1, 300)])
    page.open_alike()
    settle()
    assert (shell.document.table.runs, shell.document.table.options.separator) == (300, ",")
    assert outputs(page) == ["y2"] and shell.document.sample.names == ("<b>x</b>", "load")


def test_appended_runs_cannot_be_dropped_by_the_preview(page, shell, settle, answers, tmp_path):
    answers["files_to_open"].append([write(tmp_path / "more.csv", 1, 50, ";")])
    shell.filing.choose_more_runs()
    settle()
    assert page.grid.runs.rowCount() == 250 and not page.preview.boxes["separator"].isEnabled()


def test_time_steps(opened, settle, tmp_path):
    rates = np.random.default_rng(0).random(40)
    rows = [(run, rate, step, rate * step) for run, rate in enumerate(rates) for step in (1, 2, 3)]
    np.savetxt(tmp_path / "steps.csv", rows, "%.17g", ",", header="run,rate,step,size", comments="")
    page = opened(tmp_path / "steps.csv")
    assert page.document.sample.y == pytest.approx(3 * rates) and "--" not in page.banner.text()
    pick(page.preview.meaning.steps, "The mean")
    settle()
    assert page.document.sample.y == pytest.approx(2 * rates)
    pick(page.preview.meaning.steps, "Every step")
    settle()
    assert outputs(page) == ["size[t=1]", "size[t=2]", "size[t=3]"]
    assert [item.text() for item in page.outputs.selectedItems()] == ["size"]


def test_a_million_rows_scroll_and_copy(shell, visit, settle):
    x = np.random.default_rng(0).random(1_000_000)
    shell.document.reset(Project(Table((Column("=1+1", x), Column("y", x[::-1].copy(), "output")))))
    page = visit("runs")
    page.tabs.setCurrentIndex(2)
    page.grid.scrollToBottom()
    settle()
    last = page.grid.runs.index(999_999, 0)
    assert page.grid.viewport().rect().intersects(page.grid.visualRect(last)) and last.data() == f"{x[-1]:.6g}"
    page.grid.selectionModel().select(QItemSelection(last, last), QItemSelectionModel.SelectionFlag.Select)
    page.grid.copy()
    assert QGuiApplication.clipboard().text().split() == ["'=1+1", repr(float(x[-1]))]


def test_a_pasted_table_opens_and_can_be_read_again(shell, settle, visit, tmp_path):
    QGuiApplication.clipboard().setText(write(tmp_path / "runs.tsv", separator="\t").read_text())
    shell.menus.actions["Paste Runs"].trigger()
    settle()
    page = visit("runs")
    assert (page.document.title, page.document.modified, outputs(page)) == ("Pasted table", True, ["y1", "y2"])
    assert page.preview.boxes["separator"].isEnabled()


def test_labels_are_typed_and_tabbed_through(page, qtbot, settle):
    page.document.change_settings("Filter", {"selection": {"filters": ["load > 0.1"]}})
    page.tabs.setCurrentWidget(page.roles)
    settle()
    page.window().activateWindow()
    page.roles.view.selectRow(2)
    page.roles.labels["name"].setFocus(Qt.FocusReason.TabFocusReason)
    for text in "Peak load", "kN", "At the tip":
        qtbot.keyClicks(page.focusWidget(), text)
        qtbot.keyClick(page.focusWidget(), Qt.Key.Key_Tab)
    settle()
    column = page.document.table["load"]
    assert (column.name, column.unit, column.description) == ("Peak load", "kN", "At the tip")
    assert page.document.settings.selection.filters == ("`Peak load` > 0.1",)
    recast(page, "Peak load", page.roles.role, "Ignored")
    settle()
    assert page.document.table.options.roles == {"load": "ignored"}
