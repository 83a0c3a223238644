"""Opening and saving projects, without ever dropping unsaved work unasked."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.files import PROJECT_SUFFIX, replacing
from engine.jobs import Job
from engine.runs.options import ImportOptions
from engine.runs.reading import AUTOMATIC, reading_runs
from engine.runs.table import PASTED
from guiapp.project import Project, load, save
from guiapp.project.merging import update
from guiapp.window import dialogs
from guiapp.window.analyser import Analyser
from guiapp.window.document import Document
from guiapp.window.importer import Importer
from guiapp.window.preferences import remember_files
from guiapp.window.worker import Work, Worker

PROJECTS = f"Stochsense project (*{PROJECT_SUFFIX})"


class Filing(QObject):
    """The opening and saving of projects. Failures to open are the importer's; failures to save are `failed`."""

    opened = Signal(str)  # the step at which to take up the new project
    saved = Signal()
    failed = Signal(str)

    def __init__(self, parent: QWidget, document: Document, importer: Importer, analyser: Analyser) -> None:
        super().__init__(parent)
        self._parent, self._document, self._importer, self._analyser = parent, document, importer, analyser
        self.saver = Worker(self)
        self._pasted: list[TemporaryDirectory[str]] = []  # each is removed at exit
        document.replaced.connect(self.saver.cancel)

    def new(self) -> None:
        self.settle(partial(self._adopt, Project()))

    def choose_runs(self) -> None:
        self.open(dialogs.files_to_open(self._parent, "Open runs", dialogs.RUNS))

    def paste_runs(self) -> None:
        """Open the clipboard's table, through a private file so that it can be read again in another way."""
        if not (text := QGuiApplication.clipboard().text()).strip():
            self.failed.emit("The clipboard holds no table. Copy the runs, with their column names, and paste again.")
            return
        self._pasted.append(folder := TemporaryDirectory(prefix="stochsense-"))
        file = Path(folder.name, PASTED)

        def read() -> Job[Project]:
            with replacing(file) as opened:
                opened.write(text.encode(errors="replace"))
            return (yield from _project_of([file], AUTOMATIC))

        self.begin(read, files=(file,), modified=True)

    def choose_project(self) -> None:
        if path := dialogs.file_to_open(self._parent, "Open a project", PROJECTS):
            self.open([path])

    def choose_more_runs(self) -> None:
        if paths := dialogs.files_to_open(self._parent, "Append runs", dialogs.RUNS):
            self._importer.append_runs(paths)

    def open(self, paths: Sequence[str | Path], options: ImportOptions = AUTOMATIC) -> None:
        """Open a project, or files of runs to be joined side by side as a new project."""
        files = tuple(map(Path, paths))
        if not any(file.suffix.lower() == PROJECT_SUFFIX for file in files):
            if files:
                self.begin(partial(_project_of, files, options), files=files)
        elif len(files) == 1:
            self.begin(partial(load, files[0]), path=files[0])
        else:
            self.failed.emit("A project is opened alone. To add runs to it, open it and choose File > Append Runs.")

    def begin(
        self,
        work: Work,
        *,
        path: Path | None = None,
        files: tuple[Path, ...] = (),
        label: str = "",
        modified: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Take up the Project that `work` gives, from a project at `path`, from `files` of runs, or from neither."""

        def adopt(project: Project) -> None:
            if (sources := (path,) if path else files) and sources[0].name != PASTED:
                remember_files(*sources)
            self._adopt(project, path, files, label, modified)
            if then:
                then()

        def start() -> None:
            settled = self._document.project

            def arrive(project: Project) -> None:
                if self._document.project is settled:
                    adopt(project)
                else:  # it was edited while the other was read
                    self.settle(partial(adopt, project))

            self._importer.run(work, arrive, files)

        self.settle(start)

    def settle(self, then: Callable[[], object]) -> None:
        """Go on once the present work is saved or given up; not at all if the user cancels or saving fails."""
        answer: str | None = "Discard"
        running = "The analysis that is still running will be stopped, and its progress lost." * self._analyser.busy
        if self._document.modified:
            detail = f"Otherwise the changes and results since it was last saved are lost. {running}".strip()
            answer = dialogs.ask(self._parent, f"Save “{self._document.title}”?", detail, ["Save", "Discard"])
        elif running:
            answer = dialogs.ask(self._parent, "Go on without waiting for the result?", running, ["Stop the Analysis"])
        if answer == "Save":
            self.save(then)
        elif answer:
            then()

    def save(self, then: Callable[[], object] | None = None) -> None:
        if path := self._document.path:
            self.save_to(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := dialogs.file_to_save(
            self._parent, "Save the project", self._document.title + PROJECT_SUFFIX, PROJECTS
        ):
            if path.suffix.lower() != PROJECT_SUFFIX:  # as in "mesh 0.5", whose tail passes for a suffix
                path = path.with_name(path.name + PROJECT_SUFFIX)
                if path.exists() and not dialogs.ask(self._parent, f"Replace {path.name}?", "", ["Replace"]):
                    return
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        """Save over another file, or into the project's own, which keeps what others have added to that."""
        project, base = self._document.project, self._document.stored if path == self._document.path else None

        def finish(saved: Project | None) -> None:
            remember_files(path)
            self._document.mark_saved(project, path, saved or project)
            self.saved.emit()
            if then and self._document.modified:
                self.settle(then)
            elif then:
                then()

        work = partial(update, project, base, path) if base else partial(save, project, path)
        self.saver.start(work, finish, self.failed.emit)

    def _adopt(
        self,
        project: Project,
        path: Path | None = None,
        files: tuple[Path, ...] = (),
        label: str = "",
        modified: bool = False,
    ) -> None:
        self._document.reset(project, path, label=label, modified=modified)
        self._importer.files = files
        self.opened.emit("results" if project.entries else "runs" if project.table else "start")


def _project_of(files: Sequence[Path], options: ImportOptions) -> Job[Project]:
    return Project((yield from reading_runs(files, options)))
