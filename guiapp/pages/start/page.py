"""The Start page."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QVBoxLayout

from guiapp.pages.simulators import OWN_SIMULATOR, TOOLS
from guiapp.pages.start.examples import Example, examples
from guiapp.window.page import Page
from guiapp.window.preferences import recent_files
from guiapp.window.shell import Shell
from guiapp.window.widgets.buttons import PrimaryButton
from guiapp.window.widgets.card import Card
from guiapp.window.widgets.text import Label

_RECENT_SHOWN = 5
_INVITATION = (
    "Drop a file of runs on this window, choose the output and press Analyse. It needs a row for each run and a "
    "column for each input and output: text, a spreadsheet, Parquet, MATLAB, NumPy, HDF5 or a tool's export."
)


class StartPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.open_runs, self.open_project = PrimaryButton("Open Runs…"), QPushButton("Open Project…")
        self.open_runs.clicked.connect(shell.filing.choose_runs)
        self.open_project.clicked.connect(shell.filing.choose_project)
        self.paste_runs = QPushButton("Paste Runs")
        self.paste_runs.clicked.connect(shell.filing.paste_runs)
        self.own_simulator = PrimaryButton(f"{OWN_SIMULATOR.title}…")
        self.own_simulator.setToolTip(OWN_SIMULATOR.description)
        self.own_simulator.clicked.connect(lambda: shell.open_tool(OWN_SIMULATOR))
        self.recent: list[Card] = []
        self.examples: dict[str, Card] = {}
        self._recent_column, self._none_recent = (
            QVBoxLayout(),
            Label("Files that you open will be listed here.", "muted"),
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 10, 0, 4)
        row.setSpacing(28)
        row.addLayout(self._own_work(), 1)
        row.addLayout(self._examples(), 2)

    def refresh(self) -> None:
        if not self.is_new("recent", *(items := recent_files()[:_RECENT_SHOWN])):
            return
        for card in self.recent:
            card.hide()
            card.deleteLater()
        self.recent = [self._recent_card(paths) for paths in items]
        for before, card in zip([self.open_project, *self.recent], self.recent, strict=False):
            self._recent_column.addWidget(card)
            self.setTabOrder(before, card)
        self._none_recent.setVisible(not items)

    def _recent_card(self, paths: tuple[Path, ...]) -> Card:
        names = ", ".join(path.name for path in paths)
        return Card(names, str(paths[0].parent), partial(self.shell.filing.open, paths), compact=True)

    def _own_work(self) -> QVBoxLayout:
        column, buttons = QVBoxLayout(), QGridLayout()
        column.setSpacing(8)
        for number, each in enumerate([self.open_runs, self.own_simulator, self.paste_runs, self.open_project]):
            buttons.addWidget(each, *divmod(number, 2))
        column.addWidget(Label("Your runs", "heading"))
        column.addWidget(Label(_INVITATION, "muted"))
        column.addLayout(buttons)
        column.addSpacing(14)
        column.addWidget(Label("Recent", "heading"))
        column.addWidget(self._none_recent)
        column.addLayout(self._recent_column)
        self._recent_column.setSpacing(0)
        column.addStretch(1)
        return column

    def _examples(self) -> QVBoxLayout:
        column, grid, makers = QVBoxLayout(), QGridLayout(), QHBoxLayout()
        column.setSpacing(8)
        for number, example in enumerate(examples()):
            self.examples[example.title] = Card(example.title, example.description, partial(self._run, example))
            grid.addWidget(self.examples[example.title], *divmod(number, 2))
        for tool in (each for each in TOOLS if each is not OWN_SIMULATOR):
            makers.addWidget(Card(tool.title, tool.description, partial(self.shell.open_tool, tool)), 1)
        column.addWidget(Label("Examples, simulated and analysed in one click", "heading"))
        column.addLayout(grid)
        column.addSpacing(6)
        column.addWidget(Label("Make runs", "heading"))
        column.addLayout(makers)
        column.addStretch(1)
        return column

    def _run(self, example: Example) -> None:
        self.shell.filing.begin(example.making, label=example.title, then=self.shell.analyser.analyse)
