"""The open project, and the one route by which it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from engine.analysis import Analysis
from engine.errors import InputError
from engine.fitting.fit import Fit
from engine.output import OutputResult
from engine.rechecks import Rechecks
from engine.runs.sample import Sample
from engine.runs.selection import Selection, selecting
from engine.runs.table import Table
from engine.study import Settings
from guiapp.project import Entry, Project
from guiapp.project.changes import narrowed
from guiapp.window.edits import Delete, Edit, Rename
from guiapp.window.worker import Worker

_EMPTY = Project()  # the first is slow to make, so it is made as the worker imports this module


class Document(QObject):
    """The open project.

    Read `project`, `samples`, `analysis` and the rest freely; change them only through the methods here.
    """

    changed = Signal()  # anything that can be read here
    replaced = Signal()  # by another project

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = _EMPTY
        self.path: Path | None = None
        self.stored: Project | None = None  # what that file held when it was last read or written here
        self._label = ""  # what to call a project that came from no file
        self.history = QUndoStack(self)
        self.samples: list[Sample] = []  # one per selected output; empty while selecting, and after an error
        self.selection_error = ""
        self.selector = Worker(self)
        self._selected: tuple[Table | None, Selection] = (None, Selection())
        self._shown: Analysis | None = None
        self._output = ""
        self._gesture = 0
        self._names: set[str] = set()  # never reused, so that undo can bring any of them back
        self.history.cleanChanged.connect(self.changed)

    @property
    def table(self) -> Table | None:
        return self.project.table

    @property
    def settings(self) -> Settings:
        return self.project.settings

    @property
    def title(self) -> str:
        if self.path or self._label:
            return self.path.stem if self.path else self._label
        files = [source.name for source in self.table.sources if not source.appended] if self.table else []
        return Path(files[0]).stem if files else "Untitled"

    @property
    def modified(self) -> bool:
        return not self.history.isClean()

    @property
    def entry(self) -> Entry | None:
        """The analysis being shown, with its name: unless another was chosen, the latest of the selected outputs."""
        chosen = next((entry for entry in self.project.entries if entry.analysis is self._shown), None)
        return chosen or self.project.latest_for(self.settings.selection.outputs)

    @property
    def analysis(self) -> Analysis | None:
        return entry.analysis if (entry := self.entry) else None

    @property
    def is_current(self) -> bool:
        """Whether there is an analysis being shown, and nothing that it depends on has been edited."""
        return (analysis := self.analysis) is not None and self.project.is_current(analysis)

    @property
    def sample(self) -> Sample | None:
        """The present runs of the output being shown. An analysis keeps its own, in its study."""
        return next((s for s in self.samples if s.output.name == self._output), next(iter(self.samples), None))

    @property
    def output(self) -> OutputResult | None:
        """The shown analysis's result for the output being shown."""
        outputs = analysis.result.outputs if (analysis := self.analysis) else ()
        return next((output for output in outputs if output.name == self._output), next(iter(outputs), None))

    @property
    def fit(self) -> Fit | None:
        """The chains behind `output`; None if it was measured directly."""
        return self.analysis.fits.get(self.output.name) if self.analysis and self.output else None

    def show_output(self, name: str) -> None:
        self._output = name
        self.changed.emit()

    def show_entry(self, entry: Entry) -> None:
        self._shown = entry.analysis
        self.changed.emit()

    def edit(self, name: str, *, merge: bool = False, **fields: Any) -> None:
        """Set the project's `table`, `settings`, `setups` or `cover`, as one undoable step.

        With `merge`, steps of the same name become one while a drag or a run of typing lasts.
        """
        if fields := {field: value for field, value in fields.items() if value != getattr(self.project, field)}:
            self.history.push(Edit(self, name, fields, self._gesture if merge else None))

    def change_settings(self, name: str, changes: Mapping[str, Any], *, merge: bool = False) -> None:
        """Change some settings, as one undoable step.

        For example, `change_settings("Set the chains", {"sampling": {"chains": 8}})`. It may raise InputError.
        """
        self.edit(name, merge=merge, settings=self.settings.changed(changes))

    def choose_outputs(self, outputs: Sequence[str], settings: Settings | None = None, *, merge: bool = False) -> None:
        """Select outputs, in the present `settings` or others. They get back the limits that they last had."""
        settings = narrowed(settings or self.settings, outputs)
        if (own := self.project.latest_for(outputs)) and not settings.questions.limits:
            then = narrowed(own.analysis.study.settings, outputs).questions
            settings = settings.changed({"questions": {"limits": then.limits, "safe": then.safe}})
        self.edit("Choose the output", merge=merge, settings=settings)

    def end_gesture(self) -> None:
        """Keep the next step apart from the last, as when a slider is released."""
        self._gesture += 1

    def add_analysis(self, analysis: Analysis, instead_of: Analysis | None = None) -> None:
        """Keep and show a result. This is no edit: undo goes on reverting edits, and leaves the result alone."""
        entries = self.project.entries
        if any(entry.analysis is instead_of for entry in entries):
            entries = tuple(replace(e, analysis=analysis) if e.analysis is instead_of else e for e in entries)
        else:
            entries = self.project.with_analysis(analysis, reserved=self._names).entries
        self._shown = analysis
        self.history.resetClean()
        self._adopt(replace(self.project, entries=entries))

    def add_check(self, analysis: Analysis, output: str, found: Mapping[str, Any]) -> None:
        """Keep what a check found, with whichever analysis now has that one's fits."""
        entries = list(self.project.entries)
        for place, entry in enumerate(entries):
            if (old := entry.analysis).fits is analysis.fits:
                own = Rechecks(**dict(old.rechecks.get(output) or ()) | dict(found))
                entries[place] = replace(entry, analysis=(new := replace(old, rechecks=old.rechecks | {output: own})))
                self._shown = new if self._shown is old else self._shown
                self.history.resetClean()
        self._adopt(replace(self.project, entries=tuple(entries)))

    def rename_entry(self, entry: Entry, name: str) -> None:
        if (name := name.strip()) == entry.name:
            return
        if not name or any(other.name == name for other in self.project.entries):
            raise InputError("Give the analysis a name that no other analysis in this project has.")
        self.history.push(Rename(self, entry.name, name))

    def delete_entry(self, entry: Entry) -> None:
        self.history.push(Delete(self, entry.name))

    def restore_settings(self, entry: Entry) -> None:
        """Go back to the runs and settings that an analysis was made from."""
        study = entry.analysis.study
        self.edit(f"Restore the settings of {entry.name}", table=study.table, settings=study.settings)
        self.show_entry(entry)

    def mark_saved(self, project: Project, path: Path, saved: Project) -> None:
        """Note that a project was saved, as `saved` with what the file had gained meanwhile.

        The document stays modified if it has moved on from that project.
        """
        self.path, self.stored = path, project
        if project is self.project and saved is not project:
            self.history.clear()  # its steps may name analyses that have been renumbered
            self.stored = project = saved
            self._adopt(saved)
        (self.history.setClean if project is self.project else self.history.resetClean)()
        self.changed.emit()

    def reset(self, project: Project, path: Path | None = None, *, label: str = "", modified: bool = False) -> None:
        """Hold another project, with no history."""
        self.path, self._output, self._names = path, "", set()
        self._shown = project.analysis if project.entries else None
        self.project, self._label, self.stored = project, label, project if path and not modified else None
        self.history.clear()
        if modified:
            self.history.resetClean()
        self.replaced.emit()
        self._adopt(project)

    def _adopt(self, project: Project) -> None:
        if (outputs := project.settings.selection.outputs) != self.settings.selection.outputs:
            self._shown, self._output = None, next(iter(outputs), self._output)
        self.project = project
        self._names.update(entry.name for entry in project.entries)
        if (wanted := (project.table, project.settings.selection)) != self._selected:
            self._selected, self.samples, self.selection_error = wanted, [], ""
            self.selector.cancel()
            if project.table:
                work = partial(selecting, project.table, project.settings.selection)
                self.selector.start(work, self._set_samples, lambda message: self._set_samples([], message))
        self.changed.emit()

    def _set_samples(self, samples: list[Sample], error: str = "") -> None:
        self.samples, self.selection_error = samples, error
        self.changed.emit()
