"""Running long work off the window's thread."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from engine.errors import InputError
from engine.jobs import Progress
from guiapp.window.places import with_places

_PROGRESS_MS = 100
_STACK_BYTES = 16 << 20  # macOS would give 512 KB, which the compiler overruns
_UNEXPECTED = "This stopped because of an unexpected error. Your project is unchanged."

Work = Callable[[], Any]


class _Task(QThread):
    """One piece of work. It outlives its worker if it must, since destroying a running thread aborts the program."""

    def __init__(self, work: Work, done: Callable[[Any], object] | None, failed: Callable[[str], object] | None):
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        self.work, self.done, self.failed = work, done, failed
        self.progress: Progress | None = None
        self.result: Any = None
        self.error: Exception | None = None
        self.cancelled = False
        self.may_go = threading.Event()
        self.may_go.set()

    def cancel(self) -> None:
        self.cancelled = True
        self.may_go.set()

    def run(self) -> None:
        try:
            outcome = self.work()
            self.result = self._follow(outcome) if isinstance(outcome, Generator) else outcome
        except Exception as error:
            self.error = error

    def _follow(self, job: Generator[Progress, None, Any]) -> Any:
        with closing(job):
            while self.may_go.wait() and not self.cancelled:
                try:
                    self.progress = next(job)
                except StopIteration as stop:
                    return stop.value
        return None


_tasks: set[_Task] = set()


class Worker(QObject):
    """A runner of one piece of work at a time, in a thread. Give each separate concern a worker of its own.

        self._worker = Worker(self)
        self._worker.start(lambda: selecting(table, selection), self._show, self._banner.error)

    `work` is called in the thread, so it must touch no widget and no document: capture values first. It may return
    a value or an engine `Job`. Callbacks and signals all arrive on the window's thread, so lambdas are safe.
    """

    progressed = Signal(object)  # the newest Progress, at most ten times a second
    state_changed = Signal()  # `busy` or `paused` changed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.progress: Progress | None = None
        self._wanted: _Task | None = None
        self._running: _Task | None = None  # differs from the wanted task while a cancelled one winds down
        self._timer = QTimer(self, interval=_PROGRESS_MS)
        self._timer.timeout.connect(self._report)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    @property
    def paused(self) -> bool:
        return self._wanted is not None and not self._wanted.may_go.is_set()

    def start(
        self, work: Work, done: Callable[[Any], object] | None = None, failed: Callable[[str], object] | None = None
    ) -> None:
        """Start work, superseding any earlier work, which is never heard from again.

        `failed` gets a message for the user.
        """
        if self._wanted:
            self._wanted.cancel()
        self._want(_Task(work, done, failed))
        self._launch()

    def cancel(self) -> None:
        """Cancel the work, and be free at once.

        The thread ends at the job's next step, or when the compilation it is in does.
        """
        if self._wanted:
            self._wanted.cancel()
            self._want(None)

    def wait(self) -> None:
        """Block until the thread has ended. Only for short work, and only when the window is about to go."""
        if self._running:
            self._running.wait()

    def set_paused(self, paused: bool) -> None:
        if self._wanted:
            (self._wanted.may_go.clear if paused else self._wanted.may_go.set)()
            self.state_changed.emit()

    def _want(self, task: _Task | None) -> None:
        self._wanted, self.progress = task, None
        (self._timer.start if task else self._timer.stop)()
        self.state_changed.emit()

    def _launch(self) -> None:
        if (task := self._wanted) and not self._running:
            self._running = task
            _tasks.difference_update([old for old in _tasks if old.isFinished()])
            _tasks.add(task)
            task.finished.connect(self._finish)
            task.start()

    def _report(self) -> None:
        if self._wanted and (progress := self._wanted.progress) is not self.progress:
            self.progress = progress
            self.progressed.emit(progress)

    def _finish(self) -> None:
        task, self._running = self._running, None
        assert task
        task.wait()
        _tasks.discard(task)
        if task is not self._wanted:
            self._launch()
            return
        self._want(None)
        if not task.cancelled:
            _deliver(task)


def _deliver(task: _Task) -> None:
    """Hand a task's result or failure to its callback.

    Errors that nobody expects are raised here, on the window's thread, to reach the error dialog.
    """
    if task.error is None:
        if task.done:
            task.done(task.result)
        return
    expected = task.error if isinstance(task.error, InputError) else None
    if task.failed:
        task.failed(with_places(str(expected), expected.options) if expected else _UNEXPECTED)
    if not (expected and task.failed):
        raise task.error


def any_running() -> bool:
    return any(task.isRunning() for task in _tasks)


def stop_all(seconds: float) -> bool:
    """Cancel every worker's work, and say whether all the threads ended in time."""
    due = time.monotonic() + seconds
    for task in _tasks:
        task.cancel()
    return all(task.wait(max(0, round(1000 * (due - time.monotonic())))) for task in _tasks)
