"""The Results page."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine import analyze
from guiapp.charts.chart import Bars, Intervals, Line, Points
from tests.designs.layouts import saltelli
from tests.window import tabs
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


def test_a_limit_is_typed_and_answered_from_the_same_fit(with_analysis, tab, pick, settle, qtbot):
    answers, fits = tab("results", "Answers"), with_analysis.document.analysis.fits
    qtbot.keyClicks(answers.limits, "z > 8\r")
    assert "no column named 'z'" in answers.page.banner.text()
    answers.limits.clear()
    qtbot.keyClicks(answers.limits, "y > 8\r")
    settle()
    assert with_analysis.document.analysis.fits is fits and len(with_analysis.document.project.entries) == 1
    assert answers.findings.toPlainText().startswith("The chance that y > 8 is")
    chooser = answers.choosers["&Question"]
    for question in "What is the output?", "Is the model any good?", "What drives y > 8?", "A map of y > 8":
        pick(answers, "&Question", question)
        assert chooser.isVisible() and charts(answers.plot)[0].layers


def test_interactions_can_be_asked_for_and_the_analyses_compared(with_analysis, tab, settle):
    tab("results", "Interactions and Groups").banner.buttons[0].click()
    settle()
    assert "x1 × x3" in charts(tab("results", "Interactions and Groups").plot)[0].y.categories
    assert [bars.name for bars in layers(tab("results", "Compare").plot, Bars)] == ["Analysis 2", "Analysis 1"]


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
    qtbot.keyClick(ranking.window().focusWidget(), Qt.Key.Key_Tab)
    assert ranking.window().focusWidget() is ranking.choosers["&Measure"].combo


def test_a_saltelli_design_is_named_and_has_its_classical_estimates(hold, visit, tab):
    x = saltelli(np.random.default_rng(0), 256, 3)
    hold(analyze({"a": x[:, 0], "b": x[:, 1], "c": x[:, 2], "y": 2 * x[:, 0] + x[:, 1]}, "y", model="direct"))
    assert "Saltelli design of 256 blocks" in visit("runs").look.design.text()
    (totals,) = layers(tab("results", "Classical").plot, Bars, "Total (Jansen)")
    assert totals.values == pytest.approx([0.8, 0.2, 0], abs=0.1)
