import io
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from pypdf import PdfReader

from engine.errors import InputError
from guiapp.charts import chart as c
from guiapp.charts.comparison import comparison_chart
from guiapp.charts.overview import time_chart
from guiapp.charts.posterior import posterior_histograms
from guiapp.charts.ranking import measures_chart, rank_probability_chart, ranking_chart
from guiapp.report import save_figure
from guiapp.report.figures import saving
from guiapp.report.figures.drawing import draw
from guiapp.report.figures.lettering import Lettering
from guiapp.report.fonts import drawable, font_for
from tests.report.studies import ODD_NAMES, ODD_OUTPUT, analysis, made_output
from tests.report.studies import made_input as given

LONG = "Young's modulus of the lower sandstone layer below the northern abutment, drained, at depth"
UNDRAWABLE = "\U0010fffd"


def layers(chart, kind):
    return [layer for layer in chart.layers if isinstance(layer, kind)]


def svg_texts(figure):
    return [node.text for node in ElementTree.fromstring(saving.picture(figure, "svg", True)).findall(".//{*}text")]


def every_layer(name):
    x = np.array([1.0, 10, 1e6])
    drawn = [
        *(c.Line(x, x, name=name), c.Band(x, x / 2, x), c.Span("x", 2, 3), c.Rule("y", 5), c.Bars(x, x)),
        *(c.Intervals(x, x / 2, x), c.Histogram(x, x[1:]), c.Points(x, x, "star"), c.Labels([2], [2], [name])),
    ]
    heat = c.HeatMap(np.array([[0, np.nan]]), (-1, 1), name, texts=[[name, ""]], diverging=True)
    charts = [
        c.Chart(name, c.Axis(name, log=True), c.Axis(name, log=True), drawn),
        c.Chart(name, c.Axis(categories=(name, "b")), c.Axis(categories=(name,)), [heat]),
    ]
    return c.Panels(name, charts, 1)


def test_a_ranking_shows_unbounded_and_undefined_values_for_what_they_are():
    inputs = [
        given("none", None, "unresolved"),
        given("some", 0.5),
        given("all", np.inf),
        given("shy", 0.001, reason="interaction"),
    ]
    chart = ranking_chart(made_output(*inputs), threshold=0.01)
    assert chart.y.categories == ("all", "some", "shy", "none")
    expected = ["unbounded, influential", "0.50, influential", "0.001, influential in combination"]
    assert layers(chart, c.Labels)[0].texts == [*expected, "undefined, unresolved"]
    (bars,), (arrow,), (rule,) = (layers(chart, kind) for kind in (c.Bars, c.Points, c.Rule))
    assert list(bars.positions) == [0, 1, 2]
    assert 0.6 < bars.values[0] == arrow.x[0] < chart.x.limits[1]
    assert rule.at == 0.01
    assert not layers(ranking_chart(made_output(*inputs), "delta", 0.01), c.Rule)


def test_a_shortened_ranking_keeps_an_input_that_matters_only_in_combination():
    output = made_output(*(given(f"x{n}", 0.005, "negligible") for n in range(499)), given("shy", 0.0))
    for chart in (ranking_chart(output, most=5), measures_chart(output, 5), rank_probability_chart(output, 5)):
        assert chart.y.categories[-1] == "shy"
        assert "5 of the 500" in chart.caption


def test_a_comparison_allows_different_inputs():
    chart = comparison_chart(
        {"old": made_output(given("a", 0.2)), "new": made_output(given("b", 0.4), given("a", 0.3))}
    )
    assert chart.y.categories == ("a", "b")
    assert {bars.name: list(bars.values) for bars in layers(chart, c.Bars)} == {"old": [0.2], "new": [0.3, 0.4]}


def test_indices_over_time_leave_a_gap_where_unbounded():
    steps = [made_output(given("a", mi), series="d", time=t) for t, mi in enumerate([0.1, np.inf, 0.3])]
    np.testing.assert_array_equal(layers(time_chart(steps), c.Line)[0].y, [0.1, np.nan, 0.3])


def test_posterior_histograms_count_every_draw_of_the_right_input():
    made = analysis("adaptive")
    output, fit = made.result.outputs[0], made.fits[ODD_OUTPUT]
    for chart in posterior_histograms(output, fit).charts:
        (histogram,), draws = layers(chart, c.Histogram), fit.posterior["mi"][..., ODD_NAMES.index(chart.title)]
        assert histogram.heights.sum() == draws.size
        assert histogram.edges[0] == draws.min()


@pytest.mark.parametrize("name", ["<b>x</b>", r"$a_\b$", "_a&b"])
def test_names_are_drawn_as_typed_whatever_the_users_matplotlibrc(name):
    with matplotlib.rc_context({"text.usetex": True}):
        texts = svg_texts(every_layer(name))
    assert texts.count(name) == 11
    assert "10⁶" in texts


def test_letters_that_the_font_lacks_are_borrowed_or_spelled_out():
    assert font_for("𝓗")[0] != font_for("σ")[0]
    assert drawable(f"σ𝓗{UNDRAWABLE}\0") == "σ𝓗[U+10FFFD][U+0000]"
    chart = ranking_chart(made_output(given(f"a{UNDRAWABLE}", 0.1)))
    assert "a[U+10FFFD]" in PdfReader(io.BytesIO(saving.picture(chart, "pdf"))).pages[0].extract_text()
    assert f"a{UNDRAWABLE}" in svg_texts(chart)


@pytest.mark.parametrize("build", [ranking_chart, measures_chart])
@pytest.mark.parametrize("count", [1, 12])
def test_long_names_neither_overlap_nor_leave_the_figure(build, count):
    output = made_output(*(given(f"{LONG * (1 + n % 2)} {n}", 0.5 - n / 30) for n in range(count)), name=LONG)
    with saving._styled():
        page = draw(build(output), Lettering(drawable), titled=True)
        page.draw_without_rendering()
        drawn, labels = page.get_tightbbox(), page.axes[0].get_yticklabels()
        boxes = [label.get_window_extent() for label in labels]
    assert (drawn.min >= 0).all() and (drawn.max <= page.get_size_inches()).all()
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert [label.get_text().split()[-1] for label in labels] == [str(n) for n in range(count)]


def test_figures_are_saved_from_several_threads_at_once(tmp_path):
    chart, starts = ranking_chart(made_output(given("a", 0.1))), {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda kind: save_figure(chart, tmp_path / f"figure.{kind}"), starts))
    for kind, start in starts.items():
        assert (saved := (tmp_path / f"figure.{kind}").read_bytes()).startswith(start)
        assert saved == saving.picture(chart, kind, titled=True)
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        save_figure(chart, tmp_path / "figure.gif")
