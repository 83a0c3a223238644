"""Above every page: the step's title, the output to analyse, and the Analyse button."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.runs.rows.steps import series_of
from engine.runs.selection import FAILURE
from guiapp.pages import Step
from guiapp.project import Project
from guiapp.window.shell import Shell
from guiapp.window.widgets.buttons import PrimaryButton
from guiapp.window.widgets.chooser import Chooser
from guiapp.window.widgets.text import ElidedLabel, Label

Choice = tuple[str, tuple[str, ...]]


class Header(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._offered: object = None
        self.title, self._summary = Label(style="title", wrap=False), ElidedLabel(style="muted")
        self.outputs, self.analyse = Chooser("&Output"), PrimaryButton("Analyse")
        self.analyse.setToolTip("Find which inputs shape the output (F5)")
        self.analyse.setMinimumWidth(110)
        self.outputs.combo.setPlaceholderText("No runs yet")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.title)
        row.addWidget(self._summary, 1)
        row.addWidget(self.outputs)
        row.addWidget(self.analyse)
        self.outputs.chosen.connect(shell.document.choose_outputs)
        self.analyse.clicked.connect(shell.analyser.analyse)
        shell.document.changed.connect(self._refresh)
        shell.analyser.state_changed.connect(self._refresh)
        self._refresh()

    def show_step(self, step: Step) -> None:
        self.title.setText(step.title)
        self._summary.setText(step.summary)

    def _refresh(self) -> None:
        project, analyser = self._shell.document.project, self._shell.analyser
        self.analyse.setEnabled(analyser.can_analyse)
        self.analyse.setText("Paused" if analyser.paused else "Analysing…" if analyser.busy else "Analyse")
        self.outputs.setEnabled(project.table is not None)
        if self._offered != (wanted := (project.table, project.settings.selection)):
            self._offered = wanted
            self.outputs.offer(*_choices(project))


def _choices(project: Project) -> tuple[list[Choice], tuple[str, ...]]:
    """The proposed outputs together and singly, then every other column that varies; and the present choice."""
    if not (table := project.table):
        return [], ()
    selection = project.settings.selection

    def named(*roles: str) -> list[str]:
        names = (column.name for column in table.columns if column.role in roles)
        return list(dict.fromkeys(series[0] if (series := series_of(name)) else name for name in names))

    outputs = named("output") + [derived.name for derived in selection.derived]
    current = selection.outputs or (tuple(outputs) if len(outputs) == 1 else ())
    choices: list[Choice] = [(f"All {len(outputs):,} outputs", ())] if len(outputs) > 1 else []
    if len(selection.outputs) > 1:
        choices.append((", ".join(selection.outputs), selection.outputs))
    choices += [(name, (name,)) for name in outputs]
    if table.failed_runs and FAILURE not in table:
        choices.append(("failed (whether a run fails)", (FAILURE,)))
    for role in ("input", "ignored"):
        choices += [(name if current == (name,) else f"{name} (now {role})", (name,)) for name in named(role)]
    if all(value != current for _, value in choices):
        choices.insert(0, (", ".join(current) or "Choose…", current))
    return choices, current
