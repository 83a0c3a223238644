"""A page made of tabs, of which only the visible one is built and refreshed."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from engine.analysis import Analysis
from engine.measures.catalogue import MEASURES
from engine.output import OutputResult
from guiapp.findings.order import ranked
from guiapp.pages.controls import yielding
from guiapp.plots import Plot
from guiapp.window.document import Document
from guiapp.window.page import Page
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.chooser import Chooser
from guiapp.window.widgets.tabs import FlatTabs


class Tab(QWidget):
    """One tab of a page.

    `build` adds widgets to `column`, below a row of `controls`. `refresh` fills them from the document.
    """

    title: ClassVar[str]

    def __init__(self, page: TabbedPage) -> None:
        super().__init__()
        self.page, self.shell, self.document = page, page.shell, page.document
        self.built = False
        self.choosers: dict[str, Chooser] = {}
        self.column, self.controls, self._left = QVBoxLayout(self), QHBoxLayout(), QHBoxLayout()
        self.column.setContentsMargins(0, 8, 0, 0)
        self.column.addLayout(self.controls)
        self.controls.setSpacing(14)
        self.controls.addLayout(self._left)
        self.controls.addStretch()

    def applies(self) -> bool:
        """Whether the tab has anything to say about the document."""
        return True

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def is_new(self, *sources: object) -> bool:
        return self.page.is_new(self.title, *sources)

    def add_control(self, widget: QWidget) -> None:
        self._left.addWidget(widget)

    def choose(self, label: str, choices: Sequence[tuple[str, Any]]) -> Any:
        """Offer choices, each a text and a value, and return the value chosen. A page's tabs share it by label."""
        if label not in self.choosers:
            self.choosers[label] = Chooser(label)
            self.choosers[label].chosen.connect(lambda value: self.page.remember(label, value))
            self.add_control(self.choosers[label])
        values = [value for _, value in choices]
        chosen = self.page.chosen[label] if self.page.chosen.get(label, self) in values else values[0]
        self.choosers[label].offer(choices, chosen)
        self.choosers[label].setVisible(len(choices) > 1)
        return chosen

    def choose_measure(self, keys: Sequence[str]) -> str:
        return self.choose("&Measure", [(MEASURES[key].name, key) for key in keys])

    def choose_inputs(self, names: Sequence[str], most: int) -> tuple[str, ...]:
        """Offer the ranked names a few at a time, and return those chosen."""
        starts = range(0, len(names), most)
        start = self.choose("&Inputs", [(f"Ranked {n + 1} to {min(n + most, len(names))}", n) for n in starts])
        return tuple(names[start : start + most])


class ResultTab(Tab):
    """A tab of a page that needs an analysis. Unless it builds more, it is one plot."""

    @property
    def analysis(self) -> Analysis:
        assert self.document.analysis
        return self.document.analysis

    @property
    def output(self) -> OutputResult:
        assert self.document.output
        return self.document.output

    @property
    def ranked_names(self) -> list[str]:
        return [each.name for each in ranked(self.output)]

    def build(self) -> None:
        self.plot = Plot()
        self.column.addWidget(self.plot, 1)

    def is_new(self, *sources: object) -> bool:
        return super().is_new(self.analysis, self.output.name, *sources)


class ModelTab(ResultTab):
    """A tab that needs a fitted model."""

    def applies(self) -> bool:
        return self.document.fit is not None


class TabbedPage(Page):
    """The `kinds` are always on offer. The `deeper` ones are in a menu, and have a tab only while they are shown."""

    kinds: ClassVar[Sequence[type[Tab]]]
    deeper: ClassVar[Sequence[type[Tab]]] = ()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.chosen: dict[str, Any] = {}
        self.banner, self.bar, self.column = Banner(), FlatTabs(), QVBoxLayout(self)
        self.tabs = {kind.title: kind(self) for kind in (*self.kinds, *self.deeper)}
        for title, tab in self.tabs.items():
            self.bar.addTab(tab, title)
        self.more = QMenu(self)
        for kind in self.deeper:
            self.more.addAction(kind.title, partial(self.show_tab, kind.title))
        if self.deeper:
            (more := QPushButton("More", flat=True)).setMenu(self.more)
            self.bar.setCornerWidget(more)
        self.bar.currentChanged.connect(self.invalidate)
        self.column.setContentsMargins(0, 0, 0, 4)
        self.column.addWidget(self.banner)
        self.column.addWidget(*yielding(self.bar))

    def show_tab(self, title: str) -> None:
        self.bar.setTabVisible(list(self.tabs).index(title), True)
        self.bar.setCurrentWidget(self.tabs[title])

    def remember(self, label: str, value: Any) -> None:
        self.chosen[label] = value
        self.invalidate()

    def refresh(self) -> None:
        tabs, shown = list(self.tabs.values()), self.bar.currentIndex()
        applying = [number for number, tab in enumerate(tabs) if tab.applies()]
        for number in range(len(tabs)):
            self.bar.setTabVisible(number, number in applying and (number < len(self.kinds) or number == shown))
        for number, action in enumerate(self.more.actions(), len(self.kinds)):
            action.setVisible(number in applying)
        self.bar.setVisible(bool(applying))
        if applying:
            self.bar.setCurrentIndex(shown if shown in applying else applying[0])
            tab = tabs[self.bar.currentIndex()]
            if not tab.built:
                tab.built = True
                tab.build()
            tab.refresh()
            self.order_focus()

    def order_focus(self) -> None:
        """Make the Tab key visit widgets as they are laid out, although they are made as they are needed."""
        for before, after in pairwise(_focusable(self)):
            self.setTabOrder(before, after)


def _focusable(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    inner: list[QWidget | QLayout | None] = []
    match part:
        case QLayout():
            items = filter(None, map(part.itemAt, range(part.count())))
            inner = [item.widget() or item.layout() for item in items]
        case QTabWidget():
            inner = [part.tabBar(), part.cornerWidget(), part.currentWidget()]
        case QSplitter():
            inner = [part.widget(number) for number in range(part.count())]
        case QWidget():
            if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
                yield part
            inner = [part.widget() if isinstance(part, QScrollArea) else part.layout()]
    for each in inner:
        yield from _focusable(each)


def why_no_model(document: Document) -> str:
    """Say why the output being shown has no fit."""
    reasons = document.output.diagnosed("measured_directly") if document.output else []
    return reasons[0].text if reasons else "This analysis took the direct route, which fits no model."
