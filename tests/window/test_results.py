"""The Results page."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine import analyze
from engine.runs.reading import table_from
from engine.study import Settings
from guiapp.charts.chart import Bars, Intervals, Line, Points
from guiapp.project import Project
from tests.designs.layouts import saltelli
from tests.window import tabs
from tests.window.conftest import PATIENCE_MS, QUICK
from tests.window.gestures import drag
from tests.window.gestures import pick as choose
from tests.window.tabs import charts, layers, offered

hold, pick, tab = tabs.hold, tabs.pick, tabs.tab


def test_the_chart_shows_the_chosen_measure_on_every_tab(with_analysis, tab, pick):
    ranking, inputs = tab("results", "Ranking"), with_analysis.document.output.inputs
    pick(ranking, "&Measure", "Borgonovo's delta")
    found = sorted((each.measures["delta"] for each in inputs), key=lambda each: -each.estimate)
    assert layers(ranking.plot, Intervals)[0].high.tolist() == [each.high for each in found]
    pick(ranking, "&Draw as", "Posterior draws")
    assert layers(ranking.plot, Points)[0].x.mean() == pytest.approx(found[0].estimate)
    assert "x2" in ranking.findings.toPlainText()
    assert "delta" in tab("results", "Posterior").plot.figure.title


def test_every_tab_has_something_to_show(with_analysis, visit, tab):
    for title in offered(visit("results")):
        shown = tab("results", title)
        assert (
            shown.view.model().rowCount() == 4 if title == "Tables" else shown.plot.figure or shown.plot.message.text()
        )


def test_it_opens_on_the_answers(with_analysis, visit):
    answers = (page := visit("results")).bar.currentWidget()
    assert page.bar.isTabVisible(0) and not page.bar.isTabVisible(list(page.tabs).index("Posterior"))
    text = answers.findings.toPlainText().partition("Notes")[0]
    assert "What drives y?" in text and "Can this be trusted?" in text and "nats" not in text
    assert answers.table.model().table.rows[0][::3] == ("x2", "Keep")


def test_a_limit_is_typed_or_dragged_and_answered_from_the_same_fit(with_analysis, tab, pick, settle, qtbot):
    document, limits = with_analysis.document, tab("results", "Limits")
    fits = document.analysis.fits
    qtbot.keyClicks(limits.limits, "z > 8\r")
    assert "no column named 'z'" in limits.page.banner.text()
    limits.limits.clear()
    qtbot.keyClicks(limits.limits, "y > 8\r")
    settle()
    assert limits.findings.toPlainText().startswith("The chance that y > 8 is")
    for view in "What drives it", limits.choosers["Sho&w"].combo.itemText(2):
        pick(limits, "Sho&w", view)
        assert charts(limits.plot)[0].layers
    drag(limits.distribution, (8, 0.05), (3.5, 0.05))
    settle()
    (limit,) = document.output.limits
    assert float(limit.condition.removeprefix("y > ")) == pytest.approx(3.5, abs=0.2)
    assert limit.chance.estimate == pytest.approx(0.5, abs=0.1)  # the function's median is 3.5
    assert document.analysis.fits is fits and len(document.project.entries) == 1


def test_a_narrower_input_takes_its_share_out_of_the_variance(hold, shell, tab, settle, qtbot):
    a, b, noise = np.random.default_rng(0).standard_normal((3, 150))
    hold(analyze({"a": a, "b": b, "y": 2 * a + b + noise / 10}, "y", questions={"limits": ["y > 2"]}, **QUICK))
    shown, document = tab("results", "What If"), shell.document
    with qtbot.waitSignal(shell.analyser.analysed, timeout=PATIENCE_MS):
        shown.adjusters.rows["a"].spread.setValue(5)  # a quarter
    settle()
    (scenario,) = document.output.scenarios
    assert scenario.statistics.sd.estimate == pytest.approx(np.std(a / 2 + b), rel=0.1)
    assert scenario.limits[0].change.high < 0 and charts(shown.drivers)[0].y.categories == ("b", "a")
    document.history.undo()
    settle()
    assert shown.adjusters.rows["a"].law is None
    document.history.redo()
    document.change_settings("", {"model": "direct"})
    shell.analyser.analyse()
    settle()
    assert document.output.is_direct and document.project.entries[0].analysis.result.outputs[0].scenarios


def test_each_output_keeps_its_own_result_and_limits(shell, settle):
    a, b = np.random.default_rng(0).standard_normal((2, 60))
    table, document = table_from({"a": a, "b": b, "u": a + b / 9, "v": a * b}, ["u", "v"]), shell.document
    document.reset(Project(table, Settings(model="direct")))
    for name in "uv":
        choose(shell.header.outputs.combo, name)
        assert document.output is None
        shell.analyser.ask("", {"limits": [f"{name} > 1"]})
        settle()
    choose(shell.header.outputs.combo, "u")
    assert [entry.name for entry in document.project.entries] == ["u", "v"]
    assert document.output.name == "u" and document.is_current and document.settings.questions.limits == ("u > 1",)


def test_many_fits_state_their_cost_first(shell, answers, settle):
    a, b = np.random.default_rng(0).standard_normal((2, 40))
    steps = {f"y[t={t}]": a + t * b for t in range(1, 14)}
    shell.document.reset(Project(table_from({"a": a, "b": b} | steps, list(steps))))
    settle()
    answers["ask"].extend([None, "Estimate Directly"])
    shell.analyser.analyse()
    assert not shell.analyser.busy
    shell.analyser.analyse()
    settle()
    assert shell.document.output.is_direct


def test_interactions_can_be_asked_for_and_the_analyses_compared(with_analysis, tab, settle):
    tab("results", "Interactions and Groups").banner.buttons[0].click()
    settle()
    assert "x1 × x3" in charts(tab("results", "Interactions and Groups").plot)[0].y.categories
    compared = tab("results", "Compare")
    assert [bars.name for bars in layers(compared.plot, Bars)] == ["y, with interactions", "y"]
    assert "this analysis has interactions." in compared.remark.text()


def test_a_direct_time_series_with_odd_names(hold, visit, tab, shell, settle):
    a, b, noise = np.random.default_rng(0).standard_normal((3, 150))
    steps = {f"y[t={t}]": (3 - t) * a + (t - 1) * b + 0.3 * noise for t in (1, 2, 3)}
    hold(analyze({"<b>x</b>": a, "a&b": b} | steps, list(steps), model="direct"))
    assert {"Over Time", "All Outputs"} <= set(offered(visit("results"))) and "Posterior" not in offered(shell.page)
    (fading,) = layers(tab("results", "Over Time").plot, Line, "<b>x</b>")
    assert fading.y[0] > fading.y[1] > fading.y[2]
    assert charts(tab("results", "All Outputs").plot)[0].y.categories == tuple(steps)
    ranking = tab("results", "Ranking")
    assert ranking.findings.toPlainText().startswith("<b>x</b>")
    shell.document.show_output("y[t=3]")
    settle()
    assert charts(ranking.plot)[0].y.categories[0] == "a&b"


def test_the_tab_key_visits_controls_in_their_order_on_the_page(with_analysis, tab, qtbot):
    ranking = tab("results", "Ranking")
    ranking.window().activateWindow()
    ranking.page.bar.tabBar().setFocus()
    for _ in range(2):  # past More
        qtbot.keyClick(ranking.window().focusWidget(), Qt.Key.Key_Tab)
    assert ranking.window().focusWidget() is ranking.choosers["&Measure"].combo


def test_a_saltelli_design_is_named_and_has_its_classical_estimates(hold, visit, tab):
    x = saltelli(np.random.default_rng(0), 256, 3)
    hold(analyze({"a": x[:, 0], "b": x[:, 1], "c": x[:, 2], "y": 2 * x[:, 0] + x[:, 1]}, "y", model="direct"))
    assert "Saltelli design of 256 blocks" in visit("runs").look.design.text()
    (totals,) = layers(tab("results", "Classical").plot, Bars, "Total (Jansen)")
    assert totals.values == pytest.approx([0.8, 0.2, 0], abs=0.1)
