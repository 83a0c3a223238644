"""The plot widget."""

import csv
import threading
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QGuiApplication, QTextDocumentFragment

from engine.errors import InputError
from guiapp.charts import chart as c
from guiapp.charts.colours import DARK, LIGHT
from guiapp.plots import Plot
from guiapp.plots.marks import MARKS
from guiapp.plots.scale import Scale, fitting
from guiapp.window.theme import theme

ODD = ("<b>x</b>", "=1+1", "$a_b$", "a&b", "σ [MPa]")


@pytest.fixture
def plot(qtbot, settle):
    theme.apply("light")
    qtbot.addWidget(widget := Plot())
    widget.resize(640, 420)
    widget.show()
    yield widget
    settle()
    theme.apply("light")


def draw(plot, figure):
    plot.set_figure(figure)
    plot.layout().activate()
    QGuiApplication.processEvents()
    plot.canvas.finish()
    return plot.canvas.panels[0]


def bars(names, values):
    layer = c.Bars(np.arange(len(names)), values, horizontal=True, name=names[0])
    return c.Chart(names[0], c.Axis(names[0]), c.Axis(categories=tuple(names)), [layer], names[0])


def place(panel, x, y):
    """Of a point of the data, in the scene."""
    shares = (float(fitting(panel.chart, axis).shares(value)) for axis, value in (("x", x), ("y", y)))
    return panel.mapViewToScene(QPointF(*shares))


def colour_at(plot, x, y):
    image = plot.canvas.grab().toImage()
    return image.pixelColor(plot.canvas.mapFromScene(place(plot.canvas.panels[0], x, y))).name()


@pytest.mark.parametrize("unit", [1, 1e-30, 1e200])
def test_bars_end_at_their_values_in_any_unit_with_the_first_on_top(plot, unit):
    panel = draw(plot, bars(["a", "b"], [unit, 0.5 * unit]))
    seen = [colour_at(plot, x * unit, y) for x, y in ((0.93, 0), (0.47, 1), (0.53, 1))]
    assert seen == [LIGHT["main"], LIGHT["main"], LIGHT.paper]
    assert place(panel, 0, 0).y() < place(panel, 0, 1).y()


def test_a_heat_maps_cells_lie_beside_their_names(plot):
    cells = c.HeatMap(np.array([[1.0, 0.0], [np.nan, 0.0]]), (0, 1), "Share")
    panel = draw(plot, c.Chart("", c.Axis(categories=("l", "r")), c.Axis(categories=("top", "low")), [cells]))
    assert [colour_at(plot, *at) for at in ((0, 0), (1, 0), (0, 1))] == [LIGHT.ramp[-1], LIGHT.ramp[0], LIGHT.paper]
    assert panel.tip(place(panel, 0, 0)) == "top\nl\nShare: 1"


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("x", [[1.0, 2.0, 30.0], [], [np.nan] * 3, [5.0] * 3, [0.0, np.inf, -1.0]])
def test_every_layer_is_drawn_from_any_values(plot, x, log):
    x = np.array(x)
    layers = [
        c.HeatMap(np.ones((2, 2)), (0, 1), extent=(1, 2, 1, 2)),
        *(c.Line(x, x), c.Band(x, x, 2 * x), c.Span("x", 1, 2), c.Rule("y", 3), c.Bars(x, x), c.Intervals(x, x, x)),
        *(c.Histogram(np.r_[x, 40], x), c.Labels(x, x, ["t"] * len(x))),
        *(c.Points(x, x, symbol, name=symbol) for symbol in get_args(c.Symbol)),
    ]
    panel = draw(plot, c.Chart("All", c.Axis(log=log), c.Axis(log=log), layers))
    plot.grab()
    assert {kind for kind, _ in panel.marks} == set(MARKS)


def test_it_redraws_in_place_and_follows_the_theme(plot):
    first = [*draw(plot, bars(["a"], [1])).marks]
    assert draw(plot, bars(["a", "b"], [1, 2])).marks == first
    theme.apply("dark")
    plot.canvas.finish()
    assert [colour_at(plot, x, 0) for x in (0.6, 1.6)] == [DARK["main"], DARK.paper]


def test_names_appear_as_typed(plot):
    panel = draw(plot, bars(ODD, [1] * 5))
    assert set(ODD) <= {text.text for text in panel.texts.texts}
    assert ODD[0] in QTextDocumentFragment.fromHtml(plot.legend.text()).toPlainText()


def test_many_long_names_scroll_and_are_whole_in_the_tooltip(plot):
    names = [f"{'a long name ' * 12}{n}" for n in range(200)]
    panel = draw(plot, bars(names, np.arange(200.0)))
    assert plot.height() == 420 and plot.canvas.height() > 200 * plot.fontMetrics().height()
    assert any("…" in text.text and text.text.endswith(" 199") for text in panel.texts.texts)
    assert panel.tip(QPointF(20, place(panel, 0, 7).y())).splitlines()[0] == names[7]


def test_panels_come_and_go(plot):
    draw(plot, c.Panels("Many", [bars(["a"], [1])] * 7, 2))
    assert len({(panel.area.x(), panel.area.y()) for panel in plot.canvas.panels}) == 7
    draw(plot, bars(["a"], [1]))
    assert len(plot.canvas.panels) == 1


@pytest.mark.parametrize(
    ("scale", "texts"),
    [
        (Scale(-0.02, 1.02), ["0", "0.5", "1"]),
        (Scale(0, 2.2, whole=True), ["0", "1", "2"]),
        (Scale(1e9, 1e9 + 2.5), ["1,000,000,000", "1,000,000,001", "1,000,000,002"]),
        (Scale(-7.1, -4.9, log=True), ["1e−7", "1e−6", "1e−5"]),
    ],
)
def test_ticks_are_round_and_distinct(scale, texts):
    assert [text for _, text in scale.ticks(3)] == texts


def test_saving_and_copying(plot, answers, settle, tmp_path):
    draw(plot, bars([f"x{n}" for n in range(40)], np.arange(40.0)))
    answers["file_to_save"] += [tmp_path / "figure.svg", tmp_path / "figure.svg" / "beneath a file.svg"]
    plot.save()
    settle()
    assert "<svg" in (tmp_path / "figure.svg").read_text() and not plot.banner.text()
    plot.save()
    settle()
    assert plot.banner.level == "error"
    plot.copy()
    picture = QGuiApplication.clipboard().image()
    assert picture.height() > plot.canvas.height() and picture.pixelColor(picture.width() - 1, 0) == QColor("white")
    QGuiApplication.clipboard().clear()


def test_a_stream_of_changes_ends_on_the_latest_and_errors_take_the_figures_place(plot, settle):
    gate, made = threading.Event(), []

    def make(n):
        gate.wait()
        made.append(n)
        return bars([str(n)], [1])

    for n in range(5):
        plot.follow(lambda n=n: make(n))
    gate.set()
    settle()
    assert made == [0, 4] and plot.figure.title == "4"

    def refuse():
        raise InputError("No.")

    plot.compute(refuse)
    settle()
    assert plot.figure is None and plot.message.text() == "No."


def test_an_axis_is_made_logarithmic_and_the_data_are_saved(plot, answers, settle, tmp_path):
    draw(plot, bars(["=a", "b"], [1.0, 100.0]))
    actions = {action.text().replace("&", ""): action for action in plot.actions()}
    actions["Logarithmic Horizontal Axis"].trigger()
    assert plot.figure.x.log and not actions["Logarithmic Vertical Axis"].isEnabled()
    answers["file_to_save"].append(path := tmp_path / "data.csv")
    actions["Save Data…"].trigger()
    settle()
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert [(row["Y"], row["X"]) for row in rows] == [("'=a", "1.0"), ("b", "100.0")]


def test_an_axis_does_not_mix_exponents_with_commas():
    assert [text for _, text in Scale(7e6, 1.3e7).ticks(3)] == ["8e6", "1e7", "1.2e7"]
