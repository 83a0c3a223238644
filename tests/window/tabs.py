"""Helpers for the pages that are made of tabs."""

import pytest

from guiapp.charts.chart import Panels
from guiapp.project import Project


@pytest.fixture
def tab(visit, settle):
    """`tab("results", "Ranks")` shows that tab and returns it."""

    def show(step, title):
        page = visit(step)
        assert title in offered(page)
        page.show_tab(title)
        settle()
        return page.tabs[title]

    return show


@pytest.fixture
def pick(settle):
    """`pick(tab, "&Measure", "Kuiper")` chooses as a user does."""

    def choose(tab, label, text):
        combo = tab.choosers[label].combo
        assert combo.isVisible() and combo.findText(text) >= 0
        combo.activated.emit(combo.findText(text))
        settle()

    return choose


@pytest.fixture
def hold(shell, settle):
    """`hold(analysis)` opens a project with that analysis."""

    def show(analysis):
        shell.document.reset(Project(analysis.study.table, analysis.study.settings).with_analysis(analysis))
        settle()

    return show


def offered(page):
    tabs = [title for number, title in enumerate(page.tabs) if page.bar.isTabVisible(number)]
    return list(dict.fromkeys([*tabs, *(action.text() for action in page.more.actions() if action.isVisible())]))


def charts(plot):
    assert plot.figure, plot.message.text()
    return plot.figure.charts if isinstance(plot.figure, Panels) else [plot.figure]


def layers(plot, kind, name=None):
    found = (layer for chart in charts(plot) for layer in chart.layers)
    return [layer for layer in found if isinstance(layer, kind) and name in (None, layer.name)]
