"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from guiapp.pages import STEPS
from guiapp.pages.simulators import TOOLS
from guiapp.window.entries import entry_actions
from guiapp.window.preferences import preferences, recent_files, set_recent_files
from guiapp.window.shell import Shell
from guiapp.window.theme import MODES, theme
from guiapp.window.widgets.text import no_mnemonic

Key = QKeySequence.StandardKey


class Menus:
    """The menu bar. `actions` holds every action by its text without the mnemonic, such as "Save As…"."""

    def __init__(self, window: QMainWindow, shell: Shell) -> None:
        self._window, self._shell = window, shell
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self.actions: dict[str, QAction] = {}
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._analysis(bar.addMenu("&Analysis"))
        self._simulate(bar.addMenu("&Simulate"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))
        shell.document.changed.connect(self._enable)
        shell.analyser.state_changed.connect(self._enable)
        self._enable()

    def _add(
        self,
        menu: QMenu,
        text: str,
        slot: Callable[[], object],
        *keys: str | Key,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = self.actions[text.replace("&", "")] = menu.addAction(text)
        action.triggered.connect(lambda: _after_typing(slot))
        action.setShortcuts(_sequences(*keys))
        if when:
            self._conditions.append((action, when))
        return action

    def _enable(self) -> None:
        for action, condition in self._conditions:
            action.setEnabled(bool(condition()))
        self.actions["Pause"].setChecked(self._shell.analyser.paused)

    def _file(self, menu: QMenu) -> None:
        shell, filing, document = self._shell, self._shell.filing, self._shell.document
        self._add(menu, "&New Project", filing.new, Key.New)
        self._add(menu, "&Open Runs…", filing.choose_runs, Key.Open)
        self._add(menu, "Pas&te Runs", filing.paste_runs, "Ctrl+Shift+V")
        self._add(menu, "Open &Project…", filing.choose_project, "Ctrl+Shift+O")
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "Append R&uns…", filing.choose_more_runs, when=lambda: document.table)
        menu.addSeparator()
        self._add(menu, "&Save", filing.save, Key.Save)
        self._add(menu, "Save &As…", filing.save_as, Key.SaveAs, "Ctrl+Shift+S")
        self._add(menu, "&Export Report…", shell.exporter.choose, "Ctrl+E", when=lambda: document.analysis)
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, Key.Quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _list_recent(self) -> None:
        self.recent.clear()
        for paths in recent_files():
            text = no_mnemonic(f"{', '.join(path.name for path in paths)}  –  {paths[0].parent}")
            self.recent.addAction(text, partial(self._shell.filing.open, paths))
        self.recent.addSeparator()
        self.recent.addAction("Clear the List", self._clear_recent).setEnabled(bool(recent_files()))

    def _clear_recent(self) -> None:
        set_recent_files([])
        self._shell.document.changed.emit()

    def _edit(self, menu: QMenu) -> None:
        history = self._shell.document.history
        undo = self._add(menu, "&Undo", history.undo, Key.Undo, when=history.canUndo)
        redo = self._add(menu, "&Redo", history.redo, Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z", when=history.canRedo)
        history.undoTextChanged.connect(lambda text: undo.setText(f"&Undo {no_mnemonic(text)}".strip()))
        history.redoTextChanged.connect(lambda text: redo.setText(f"&Redo {no_mnemonic(text)}".strip()))
        history.canUndoChanged.connect(undo.setEnabled)
        history.canRedoChanged.connect(redo.setEnabled)
        menu.addSeparator()
        for text, method in (("Cu&t", "cut"), ("&Copy", "copy"), ("&Paste", "paste"), ("Select &All", "selectAll")):
            keys = QKeySequence(getattr(Key, method[0].upper() + method[1:]))
            shown = keys.toString(QKeySequence.SequenceFormat.NativeText)  # the focused widget owns the shortcut
            menu.addAction(f"{text}\t{shown}", partial(_tell_focus, method))

    def _analysis(self, menu: QMenu) -> None:
        analyser, document = self._shell.analyser, self._shell.document
        self._add(menu, "&Analyse", analyser.analyse, "F5", "Ctrl+Return", when=lambda: analyser.can_analyse)
        pause = self._add(
            menu, "&Pause", lambda: analyser.set_paused(not analyser.paused), "F6", when=lambda: analyser.busy
        )
        pause.setCheckable(True)
        self._add(menu, "&Cancel", analyser.cancel, "Shift+F5", "Ctrl+.", when=lambda: analyser.busy)
        self._add(menu, "Continue for &Longer", analyser.continue_fit, "Ctrl+F5", when=lambda: analyser.can_continue)
        self._add(menu, "Use a Clus&ter…", analyser.choose_cluster)
        menu.addSeparator()
        for action in entry_actions(self._shell, menu):
            menu.addAction(action)
            self.actions[action.text().replace("&", "")] = action
            self._conditions.append((action, lambda: document.entry))

    def _simulate(self, menu: QMenu) -> None:
        for tool in TOOLS:
            self._add(menu, f"{tool.title}…", partial(self._shell.open_tool, tool))

    def _view(self, menu: QMenu) -> None:
        for number, step in enumerate(STEPS.values(), 1):
            self._add(menu, f"&{number} {step.title}", partial(self._shell.go, step.key), f"Ctrl+{number}")
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for mode, text in MODES.items():
            action = group.addAction(self._add(themes, text, partial(_choose_theme, mode)))
            action.setCheckable(True)
            action.setChecked(mode == theme.mode)

    def _help(self, menu: QMenu) -> None:
        show = self._shell.show_help
        self._add(menu, "Help on &This Step", partial(show, ""), Key.HelpContents, "F1")
        for text, topic in (("&Measures", "measures"), ("&Priors", "priors"), ("&Keyboard Shortcuts", "keyboard")):
            self._add(menu, text, partial(show, topic))
        menu.addSeparator()
        self._add(menu, "&About Stochsense", partial(show, "about")).setMenuRole(QAction.MenuRole.AboutRole)


def _sequences(*keys: str | Key) -> list[QKeySequence]:
    """List the keys' sequences, each once, since Qt takes a repeat for an ambiguity and obeys neither."""
    found = [
        s for key in keys for s in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
    ]
    return list({sequence.toString(): sequence for sequence in found if not sequence.isEmpty()}.values())


def _after_typing(act: Callable[[], object]) -> None:
    """Commit what is being typed, then act.

    A shortcut does not move the focus, so what is being typed would otherwise be left out of a save or analysis.
    """
    if widget := QApplication.focusWidget():
        widget.clearFocus()
        widget.setFocus()
    act()


def _tell_focus(method: str) -> None:
    if act := getattr(QApplication.focusWidget(), method, None):
        act()


def _choose_theme(mode: str) -> None:
    preferences().setValue("theme", mode)
    theme.apply(mode)
