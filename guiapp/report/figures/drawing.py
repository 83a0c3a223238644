"""A chart, or panels of them, as a matplotlib figure of a page's width."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib import axis as mpl_axis
from matplotlib import figure as mpl_figure
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from guiapp.charts.chart import Axis, Bars, Chart, Figure, HeatMap, Panels
from guiapp.report.figures.layers import draw_layer
from guiapp.report.figures.lettering import BREAKS, LETTERS_PER_INCH, Lettering

WIDTH = 6.7  # inches, as are all the sizes here
_LINE = 0.135  # of text
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAME_SHARE = 0.42  # of a chart's width, the most that the names down its side may take


def draw(figure: Figure, lettering: Lettering, titled: bool) -> mpl_figure.Figure:
    """Draw a figure with matplotlib. Without its title, a figure is meant to stand over a caption."""
    charts, columns = (figure.charts, figure.columns) if isinstance(figure, Panels) else ([figure], 1)
    columns = max(1, min(columns, len(charts)))
    rows, width = math.ceil(len(charts) / columns), WIDTH / columns
    page = mpl_figure.Figure(layout=(layout := ConstrainedLayoutEngine(wspace=0.05)))
    legend: dict[str, Artist] = {}
    heights = [0.0]
    for place, chart in enumerate(charts):
        axes = page.add_subplot(rows, columns, place + 1)
        for layer in chart.layers:
            if (handle := draw_layer(axes, layer, lettering)) and layer.name:
                legend.setdefault(layer.name, handle)
        heights.append(_frame(axes, chart, width, 1.9 if rows == 1 and columns < 3 else 1.5, lettering))
        if chart is not figure and chart.title:
            axes.set_title(lettering.fitted(chart.title, width - 0.7, 4))
            heights[-1] += _LINE * _lines([axes.get_title()])
    height = rows * max(heights) + _legend(page, legend, lettering)
    if titled:
        title = page.suptitle(lettering.fitted(figure.title, 0.7 * WIDTH, 3), weight="bold", size=10)
        height += 0.1 + 1.3 * _LINE * _lines([title.get_text()])
    page.set_size_inches(WIDTH, max(height, 0.5))
    if len(lettering.families) > 1:
        for text in page.findobj(Text):
            text.set_fontfamily(lettering.families)
    layout.execute(page)
    page.set_layout_engine(None)  # or saving would draw everything twice
    return page


def _frame(axes: Axes, chart: Chart, width: float, usual_height: float, lettering: Lettering) -> float:
    """Set up both axes, and return the height that the chart needs."""
    names = [lettering.fitted(name, _NAME_SHARE * width, 3) for name in chart.y.categories]
    inner_width = width - max(0.6, 0.2 + _longest(names) / LETTERS_PER_INCH)
    inner_height = len(names) * _row_height(chart, names) if names else usual_height
    if names and not any(isinstance(layer, Bars | HeatMap) for layer in chart.layers):
        inner_height = max(inner_height, usual_height)
    for cells in (layer for layer in chart.layers if isinstance(layer, HeatMap)):
        for text in axes.texts:  # long numbers shrink to fit their cells
            room = 0.9 * LETTERS_PER_INCH * inner_width / cells.values.shape[1] / max(1, len(text.get_text()))
            text.set_fontsize(min(float(text.get_fontsize()), 8 * room))
    _scale(axes, "x", chart.x, 3 if inner_width < 2 else 5)
    _scale(axes, "y", chart.y, 5)
    if names:
        axes.set_yticks(range(len(names)), names, linespacing=1.0)
    axes.set_xlabel(lettering.fitted(chart.x.label, inner_width, 3))
    axes.set_ylabel(lettering.fitted(chart.y.label, inner_height + 0.2, 4))
    below = _categories_across(axes, chart.x.categories, inner_width, lettering)
    return inner_height + 0.2 + below + _LINE * _lines([axes.get_xlabel()])


def _row_height(chart: Chart, names: Sequence[str]) -> float:
    narrowest = min((layer.width for layer in chart.layers if isinstance(layer, Bars)), default=1)
    lines = max((_lines([upper]) + _lines([lower])) / 2 for upper, lower in pairwise([*names, ""]))
    return max(0.22, 0.125 / narrowest, 0.07 + _LINE * lines, _LINE * _lines(names) / len(names))


def _categories_across(axes: Axes, categories: Sequence[str], width: float, lettering: Lettering) -> float:
    """Label the categories, level where whole words fit and slanted otherwise, and return their height."""
    if not categories:
        return _LINE
    room = width / len(categories)
    names = [lettering.fitted(name, room, 6) for name in categories]
    words = [word for name in categories for word in BREAKS.split(lettering(name))]
    if _lines(names) <= 4 and _longest(words) <= room * LETTERS_PER_INCH:
        axes.set_xticks(range(len(names)), names)
        return _LINE * _lines(names)
    every = math.ceil(0.17 / room)
    names = [lettering.fitted(name, 2.0, 3 if room > 0.55 else 2 if room > 0.38 else 1) for name in categories[::every]]
    axes.set_xticks(range(0, len(categories), every), names, rotation=40, ha="right", rotation_mode="anchor")
    return _LINE + 0.6 * _longest(names) / LETTERS_PER_INCH


def _scale(axes: Axes, which: str, axis: Axis, steps: int) -> None:
    drawn: mpl_axis.Axis = axes.xaxis if which == "x" else axes.yaxis
    if axis.log:
        axes.set(**{f"{which}scale": "log"})
    if axis.categories:
        ends = axis.limits or (-0.5, len(axis.categories) - 0.5)
        axes.set(**{f"{which}lim": ends if which == "x" else ends[::-1]})
        drawn.grid(False)
        drawn.set_tick_params(length=0)
    elif axis.limits:
        axes.set(**{f"{which}lim": axis.limits})
    if not axis.categories and not axis.log:
        drawn.set_major_locator(ticker.MaxNLocator(steps, steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))
    if axis.log:  # matplotlib's own labels for these are markup
        decades = np.ptp(np.log10(axes.get_xlim() if which == "x" else axes.get_ylim()))
        factors = next((each for each in ((1, 2, 5), (1, 3)) if len(each) * decades <= steps), (1,))
        if decades > 0.8:
            drawn.set_major_locator(ticker.LogLocator(subs=factors, numticks=steps + 1 if decades > steps else 99))
            drawn.set_major_formatter(lambda value, _: _power(value))
        else:
            drawn.set_major_locator(ticker.MaxNLocator(steps, steps=[1, 2, 5, 10]))
            drawn.set_major_formatter(ticker.ScalarFormatter())
        drawn.set_minor_locator(ticker.NullLocator())


def _power(value: float) -> str:
    """Write a value for a log axis, such as 0.05, 10⁻⁴ or 3×10⁵."""
    if 1e-3 <= value <= 1e4:
        return f"{value:g}"
    digits, exponent = f"{value:.2e}".split("e")
    return f"{float(digits):g}×10{str(int(exponent)).translate(_RAISED)}".removeprefix("1×")


def _legend(page: mpl_figure.Figure, entries: dict[str, Artist], lettering: Lettering) -> float:
    """Put the legend beneath the charts, and return its height."""
    if not entries:
        return 0
    names = [lettering.fitted(name, WIDTH / 2 - 0.5, 3) for name in entries]
    widths = [0.5 + _longest([name]) / LETTERS_PER_INCH for name in names]
    rows = 1 if sum(widths) < WIDTH else math.ceil(len(names) / max(1, int(WIDTH / max(widths))))
    page.legend(list(entries.values()), names, loc="outside lower center", ncols=math.ceil(len(names) / rows))
    return 0.1 + rows * (0.05 + _LINE * _lines(names))


def _lines(texts: Sequence[str]) -> int:
    return max((len(text.splitlines()) for text in texts), default=0)


def _longest(texts: Sequence[str]) -> int:
    return max((len(line) for text in texts for line in text.splitlines()), default=0)
