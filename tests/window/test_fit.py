"""The Fit page."""

import pytest

from guiapp.charts.chart import Line
from guiapp.pages.fit.pace import Pace, roughly
from tests.window import tabs
from tests.window.conftest import PATIENCE_MS
from tests.window.tabs import charts, layers

pick, tab = tabs.pick, tabs.tab


def rows(table):
    return {row[0]: row[1:] for row in table.model().table.rows}


def test_chains_are_traced_live_and_can_be_paused_and_cancelled(with_runs, visit, qtbot, settle):
    page, analyser = visit("fit"), with_runs.analyser
    with_runs.document.change_settings("Sample at length", {"sampling": {"effort": 4, "most_rounds": 10}})
    page.empty.button.click()
    page.show_tab("Chains")
    chains = page.tabs["Chains"]

    def traced():
        return chains.built and chains.plot.figure and "MI of x2" in [chart.title for chart in charts(chains.plot)]

    qtbot.waitUntil(lambda: bool(traced() and rows(chains.table).get("MI of x2", [None])[0]), timeout=PATIENCE_MS)
    assert analyser.busy and charts(chains.plot)[0].title == "Log-likelihood"
    page.controls.pause.click()
    assert analyser.paused and page.controls.time_left.text() == "Paused"
    page.controls.cancel.click()
    settle()
    assert with_runs.document.analysis is None and page.empty.isVisible() and not page.controls.isVisible()


def test_the_diagnostics_are_those_of_the_result(with_analysis, tab):
    shown = rows(tab("fit", "Chains").table)
    for each in with_analysis.document.output.inputs[:2]:
        ess, rhat, _ = shown[each.name]
        watched = [found for found in each.measures.values() if found.rhat]
        assert (ess, rhat) == (round(min(e.ess for e in watched)), pytest.approx(max(e.rhat for e in watched)))


def test_any_measure_or_the_parameters_can_be_traced(with_analysis, tab, pick):
    chains, history = tab("fit", "Chains"), with_analysis.document.fit.history()
    pick(chains, "Sho&w", "Kuiper")
    assert layers(chains.plot, Line, "Chain 2")[1].y.tolist() == history.measures()["kuiper"][1][:, 1].tolist()
    pick(chains, "Sho&w", "Parameters")
    assert [chart.title for chart in charts(chains.plot)] == list(history.parameters())


def test_continuing_lengthens_the_chains(with_analysis, tab, settle):
    chains = tab("fit", "Chains")
    before = len(layers(chains.plot, Line)[0].y)
    chains.page.banner.buttons[0].click()
    settle()
    assert len(layers(chains.plot, Line)[0].y) > before and "2 rounds" in chains.page.banner.text()


def test_time_left_follows_the_recent_rate_and_restarts_with_each_round():
    pace = Pace()
    assert [pace.seconds_left(*mark) for mark in ((0, 0.0), (2, 0.25), (3, 0.0), (7, 0.25))] == [None, 6, None, 12]
    assert [roughly(seconds) for seconds in (0.1, 43, 600, 9000)] == ["1 s", "45 s", "10 min", "2.5 h"]
