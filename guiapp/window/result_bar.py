"""Above a page of results: which analysis and output it shows, and whether they are out of date."""

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from engine.study import Study
from engine.wording import listed
from guiapp.project.changes import changes, narrowed
from guiapp.window.entries import entry_actions
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.chooser import Chooser


class ResultBar(QWidget):
    """The choosers of analysis and output. Unless it is `of_results`, it only chooses among the selected outputs."""

    def __init__(self, shell: Shell, of_results: bool) -> None:
        super().__init__()
        self._shell, self._of_results = shell, of_results
        document = shell.document
        self.analyses, self.outputs, self.banner = Chooser("Analysis"), Chooser("Showing"), Banner()
        self.analyses.combo.setPlaceholderText("Of other outputs")
        self.analyses.chosen.connect(document.show_entry)
        self.outputs.chosen.connect(document.show_output)
        self._manage = QPushButton("Manage")
        self._manage.setAccessibleName("Manage this analysis")
        menu = QMenu(self._manage)
        menu.addActions(entry_actions(shell, menu))
        self._manage.setMenu(menu)
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.banner)
        for widget in (self.analyses, self._manage, self.outputs):
            row.addWidget(widget)
        row.addStretch()

    def refresh(self) -> None:
        shell, document = self._shell, self._shell.document
        entry = document.entry if self._of_results else None
        entries = document.project.entries if self._of_results else ()
        if entry and document.output:
            names, shown = [output.name for output in entry.analysis.result.outputs], document.output.name
        else:
            names = [] if self._of_results else [sample.output.name for sample in document.samples]
            shown = document.sample.output.name if document.sample else ""
        self.analyses.offer([(each.name, each) for each in entries], entry)
        self.outputs.offer([(name, name) for name in names], shown)
        self.analyses.setVisible(has_others := len(entries) > bool(entry))
        self._manage.setVisible(has_others and bool(entry))
        self.outputs.setVisible(len(names) > 1)
        if not entry or document.is_current or (shell.analyser.busy and shell.analyser.asking):
            self.banner.clear()
        else:
            then, now = entry.analysis.study, document.project.study or entry.analysis.study
            changed = changes(Study(then.table, narrowed(then.settings, now.settings.selection.outputs)), now)
            text = f"Out of date: since “{entry.name}” was made, the project has {listed(changed or ['been edited'])}."
            again = [] if shell.analyser.busy else [("Analyse Again", shell.analyser.analyse)]
            self.banner.warning(text, *again, ("Restore Its Settings", lambda: document.restore_settings(entry)))
        self.setVisible(has_others or len(names) > 1 or bool(self.banner.text()))
