"""Starting, pausing, cancelling and continuing an analysis."""

import time
from queue import SimpleQueue

from engine.analysis import FirstLook, analysing
from engine.fitting.fit import Sampled
from engine.jobs import Progress
from engine.per_output import Finished
from guiapp.findings.sentences import headline
from tests.window.conftest import PATIENCE_MS

ENDLESS = {"sampling": {"effort": 100}}


def start_long_fit(shell, qtbot):
    shell.document.change_settings("Effort", ENDLESS)
    shell.header.analyse.click()
    qtbot.waitUntil(lambda: isinstance(shell.analyser.progress, Sampled), timeout=PATIENCE_MS)


def test_pause_and_cancel(with_runs, qtbot, settle):
    shell = with_runs
    start_long_fit(shell, qtbot)
    assert shell.step == "fit" and not shell.header.analyse.isEnabled()
    shell.status.pause.click()
    assert shell.analyser.paused and shell.status.pause.text() == "Resume"
    shell.status.cancel.click()
    assert shell.header.analyse.isEnabled() and not shell.status.bar.isVisible()
    settle()
    assert shell.document.analysis is None


def test_closing_during_a_fit_asks_first(with_runs, window, qtbot, answers):
    start_long_fit(with_runs, qtbot)
    answers["ask"].extend([None, "Discard"])
    assert not window.close() and with_runs.analyser.busy
    assert window.close() and not with_runs.analyser.busy


def test_a_result_edited_meanwhile_arrives_stale_and_undo_makes_it_current(with_runs, analysed_project, settle):
    document = with_runs.document
    with_runs.header.analyse.click()
    document.change_settings("Seed", {"seed": 7})
    settle()
    assert with_runs.step == "results" and not document.is_current
    assert document.analysis.result == analysed_project.entries[0].analysis.result
    document.history.undo()
    assert document.is_current and document.modified


def test_continuing_lengthens_the_same_entry(with_analysis, settle):
    document = with_analysis.document
    earlier = document.fit
    with_analysis.menus.actions["Continue for Longer"].trigger()
    settle()
    assert (earlier.rounds, document.fit.rounds, len(document.project.entries)) == (1, 2, 1)


def test_a_fit_does_not_land_in_the_next_project(with_runs, answers, settle):
    with_runs.analyser.analyse()
    answers["ask"].append("Stop the Analysis")
    with_runs.menus.actions["New Project"].trigger()
    settle()
    assert with_runs.document.table is None and not with_runs.document.project.entries


def test_a_refused_analysis_is_explained(with_runs, settle):
    with_runs.document.change_settings("Group", {"request": {"groups": {"pair": ("x1", "absent")}}})
    with_runs.analyser.analyse()
    settle()
    assert "pair" in with_runs.banner.text() and with_runs.header.analyse.isEnabled()


def test_only_the_first_launch_compiles(shell, qtbot, settle, monkeypatch, tmp_path):
    monkeypatch.setattr("guiapp.window.warm_up._marker", lambda: tmp_path / "compiled")
    for first in (True, False):
        with qtbot.waitSignal(shell.warm_up.imported, timeout=PATIENCE_MS):
            shell.greet()
        assert shell.warm_up.banner.isVisible() == first
        settle()
        assert not shell.warm_up.banner.isVisible()


def test_a_first_ranking_and_then_each_output_are_shown_while_the_analysis_runs(
    with_runs, qtbot, monkeypatch, analysed_project
):
    output, steps = analysed_project.analysis.result.outputs[0], SimpleQueue()

    def slowly(study, cluster):
        real = analysing(study)
        yield next(each for each in real if isinstance(each, FirstLook))
        real.close()
        while True:
            yield Progress("Waiting") if steps.empty() else steps.get()
            time.sleep(0.01)

    monkeypatch.setattr("guiapp.window.analyser.analysing", slowly)
    with_runs.header.analyse.click()
    qtbot.waitUntil(
        lambda: with_runs.step == "fit" and with_runs.analyser.so_far.first_look is not None, timeout=PATIENCE_MS
    )
    tab = with_runs.page.tabs["Results So Far"]
    qtbot.waitUntil(lambda: tab.built and tab.plot.figure is not None, timeout=PATIENCE_MS)
    assert tab.plot.figure.title == "A first ranking for y" and tab.findings.isHidden()
    steps.put(Finished("y: finished", output=output, fit=None))
    qtbot.waitUntil(lambda: "What shapes y" in getattr(tab.plot.figure, "title", ""), timeout=PATIENCE_MS)
    assert headline(output) in tab.findings.toPlainText()
    with_runs.analyser.cancel()
