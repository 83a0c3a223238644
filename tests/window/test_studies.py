"""Whole studies through the real window, from opening to a report."""

import pytest

from engine.jobs import finish
from engine.runs.selection import select
from guiapp.pages import STEPS
from guiapp.pages.start.examples import examples
from guiapp.report import FORMATS
from tests.window.conftest import QUICK


@pytest.fixture
def go_through(shell, visit, settle, answers, tmp_path):
    """Analyses, visits every step and exports. Gives the inputs, ranked."""

    def go(*suffixes):
        shell.document.change_settings("Shorten", QUICK)
        shell.header.analyse.click()
        settle()
        assert shell.step == "results" and shell.document.is_current, shell.banner.text()
        for step in STEPS:
            page = visit(step)
            assert page.isVisible() and not shell.banner.text()
            assert page.width() <= shell.frames[step].width(), f"{step} does not fit the screen"
        ranked = [i.name for i in sorted(shell.document.output.inputs, key=lambda i: -i.measures["mi"].estimate)]
        assert ranked[0] in page.preview.toPlainText()
        for suffix in suffixes:
            answers["file_to_save"].append(path := tmp_path / f"report{suffix}")
            page.exports[suffix].click()
            settle()
            assert path.name in page.banner.text()
            start = {".pdf": b"%PDF", ".xlsx": b"PK", ".docx": b"PK"}.get(suffix)
            assert path.read_bytes().startswith(start) if start else ranked[0] in path.read_text("utf-8")
        return ranked

    return go


def open_file(shell, answers, settle, path):
    settle()
    answers["files_to_open"].append([path])
    shell.page.open_runs.click()
    settle()
    assert shell.step == "runs"


def choose_output(shell, name):
    combo = shell.header.outputs.combo
    assert combo.findText(name) >= 0
    combo.activated.emit(combo.findText(name))


def test_the_ground_motion_example(shell, visit, qtbot, go_through):
    with qtbot.waitSignal(shell.analyser.started, timeout=300_000):
        visit("start").examples["Near-fault ground motion"].click()
    shell.analyser.cancel()
    assert set(go_through(*FORMATS)[:2]) == {"Tp", "Vp"}


def test_the_volcano_file(shell, shared, answers, settle, go_through):
    open_file(shell, answers, settle, shared / "data/runs/dakota_volcano.dat")
    choose_output(shell, name := shell.document.samples[0].output.name)
    go_through(".html")
    assert [output.name for output in shell.document.analysis.result.outputs] == [name]


def test_the_wolf_and_sheep_file(shell, shared, answers, settle, go_through):
    open_file(shell, answers, settle, shared / "data/runs/netlogo_wolfsheep_steps.csv")
    choose_output(shell, "count sheep")
    go_through(".html")
    assert shell.document.output.name == "count sheep"


def test_exporting_a_stale_result_asks_first(with_analysis, answers):
    with_analysis.document.change_settings("Seed", {"seed": 1})
    answers["ask"].append(None)
    with_analysis.menus.actions["Export Report…"].trigger()
    assert not answers["ask"] and not with_analysis.exporter.busy


@pytest.mark.parametrize("example", examples()[1:], ids=lambda example: example.title)
def test_every_other_example_is_ready_to_analyse(example):
    project = finish(example.making())
    assert select(project.table, project.settings.selection)
    assert (project.settings.model == "thesis") == ("thesis model" in example.title)
