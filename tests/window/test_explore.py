"""The Explore page."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine import analyze
from guiapp.charts.chart import Bars, Line, Points
from tests.window import tabs
from tests.window.conftest import QUICK
from tests.window.gestures import drag
from tests.window.tabs import charts, layers, offered

hold, pick, tab = tabs.hold, tabs.pick, tabs.tab


@pytest.fixture(scope="module")
def runs():
    rng = np.random.default_rng(0)
    x, kind = rng.random(200), rng.integers(2, size=200)
    y = 4 * x + 2 * kind + 0.3 * rng.standard_normal(200)
    return {"x": x, "kind": np.array(["<i>a", "b"])[kind], "y": y, "over": np.where(y > 3, "yes", "no")}


@pytest.fixture(scope="module")
def modelled(runs):
    return analyze(runs, ["y", "over"], ["x", "kind"], **QUICK)


def peak(plot, name="Posterior median"):
    (line,) = layers(plot, Line, name)
    return line.x[line.y.argmax()]


def test_sliders_move_the_prediction(hold, modelled, tab, qtbot, settle):
    hold(modelled)
    shown = tab("explore", "At Chosen Inputs")
    x, kind = shown.dials.dials["x"], shown.dials.dials["kind"]
    kind.list.setCurrentIndex(0)
    shown.keep.click()
    kind.list.setCurrentText("b")
    x.slider.setValue(75)
    settle()
    assert (peak(shown.plot), peak(shown.plot, "Kept for comparison")) == pytest.approx((5, 2), abs=0.25)
    for text in "1.1", "nonsense":
        x.field.selectAll()
        qtbot.keyClicks(x.field, text)
        qtbot.keyClick(x.field, Qt.Key.Key_Return)
        settle()
        assert x.value == 1.1 and "extrapolation" in shown.banner.text()
    shown.reset.click()
    assert x.value == pytest.approx(0.5, abs=0.06) and not shown.banner.text()


def test_predictions_side_by_side_and_for_another_output(hold, modelled, tab, pick, shell, settle):
    hold(modelled)
    shown = tab("explore", "At Chosen Inputs")
    pick(shown, "Side by side &along", "kind")
    assert [chart.title for chart in charts(shown.plot)] == ["kind = <i>a", "kind = b"]
    shown.dials.dials["x"].slider.setValue(52)
    shell.document.show_output("over")
    settle()
    assert shown.dials.dials["x"].slider.value() == 52
    assert charts(shown.plot)[0].x.categories == ("no", "yes")
    assert [bars.values[1] > 0.5 for bars in layers(shown.plot, Bars)] == [False, True]


def test_the_output_along_each_input(hold, modelled, tab, pick):
    hold(modelled)
    shown = tab("explore", "Along an Input")
    (mean,) = layers(shown.plot, Line, "Mean")
    assert np.polyfit(mean.x, mean.y, 1)[0] == pytest.approx(4, abs=0.3)
    pick(shown, "&Input", "kind")
    assert np.diff(layers(shown.plot, Points, "Mean")[0].y) == pytest.approx([2], abs=0.2)
    pick(shown, "&Input", "The leading 2")
    assert [chart.title for chart in charts(shown.plot)] == ["x", "kind"]


def test_clusters_and_groups_hold_every_run(hold, runs, tab, pick):
    hold(analyze(runs, "y", ["x"], model="thesis", **QUICK))
    shown = tab("explore", "Clusters")
    for kind in "Cluster", "Group":
        pick(shown, "Colour &by", kind)
        named = [layer for layer in layers(shown.plot, Points) if layer.name]
        assert named[0].name == f"{kind} 1" and sorted(np.concatenate([layer.y for layer in named])) == sorted(
            runs["y"]
        )


def test_the_direct_route_has_separation_curves_and_one_check(hold, runs, visit, tab):
    hold(analyze(runs, "y", ["x", "kind"], model="direct"))
    page = visit("explore")
    assert offered(page) == ["The Runs", "Separation Curves"] and "direct route" in page.banner.text()
    assert charts(tab("explore", "Separation Curves").plot)[1].x.categories == ("<i>a", "b")
    assert offered(visit("checks")) == ["Fewer Runs"] and "direct route" in visit("fit").empty.text.text()


def test_ranges_dragged_in_either_plot_pick_the_same_runs_everywhere(with_analysis, tab, settle):
    shown, sample = tab("explore", "The Runs"), with_analysis.document.sample
    drag(shown.plot, (0, 0.5), (0, -0.1))
    settle()
    assert shown.ranges["y"] == pytest.approx((sample.y.min() / 2 + sample.y.max() / 2, sample.y.max()), abs=0.3)
    drag(shown.scatters, (0, 0), (2, 8))
    settle()
    (low, high), (least, most), x2 = shown.ranges["x2"], shown.ranges["y"], sample.x[:, 1]
    assert (low, high, least, most) == pytest.approx((0, 2, 0, 8), abs=0.3)
    picked = np.flatnonzero((low <= x2) & (x2 <= high) & (least <= sample.y) & (sample.y <= most))
    assert shown.grid.runs.runs.tolist() == picked.tolist() and len(picked) > 10
    assert charts(shown.scatters)[0].layers[1].y.tolist() == sample.y[picked].tolist()
    assert np.isnan(charts(shown.plot)[0].layers[1].y).sum() == len(picked)
