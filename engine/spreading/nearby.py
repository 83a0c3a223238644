"""Shares tasks between this process and helpers beside it."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

from engine.jobs import Job, Progress, cores
from engine.spreading.helper import Delivery, Helper, HelperError, Task

_POLL_SECONDS = 0.05


def sharing(tasks: Sequence[Task], helpers: int, module: str) -> Job[None]:
    """Run the tasks, yielding all the progress of those done here and the deliveries of the others.

    A helper takes none until it has imported the `module`, so short work never waits for one. If it fails, its task is
    done again here, where an error can be raised as usual.
    """
    with closing(_Crew(tasks, helpers, module)) as crew, closing(crew.working()) as job:
        for progress in job:
            crew.may_go.clear()
            yield progress
            crew.may_go.set()


class _Crew:
    def __init__(self, tasks: Sequence[Task], helpers: int, module: str) -> None:
        self._waiting, self._unfinished = deque(tasks), len(tasks)
        self._news: SimpleQueue[Progress | None] = SimpleQueue()  # None for each task that a helper finishes
        self._latest = Progress("Waiting for the other cores")
        self.may_go = Event()
        self.may_go.set()
        # A spare thread each keeps the cores full as the tasks run out.
        self._helpers = [Helper(1 + cores() // (helpers + 1)) for _ in range(helpers)]
        self._threads = [Thread(target=self._attend, args=(each, module), daemon=True) for each in self._helpers]
        for thread in self._threads:
            thread.start()

    def working(self) -> Job[None]:
        while self._unfinished:
            if task := self._take():
                with closing(task()) as job:
                    for progress in job:
                        yield from self._deliveries(0)
                        yield progress
                self._unfinished -= 1
            else:
                yield from self._deliveries(_POLL_SECONDS)
                yield self._latest

    def close(self) -> None:
        self._waiting.clear()
        for helper in self._helpers:
            helper.stop()
        self.may_go.set()
        for thread in self._threads:
            thread.join()

    def _take(self) -> Task | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None

    def _deliveries(self, patience: float) -> Iterator[Progress]:
        with suppress(Empty):
            while True:
                news, patience = self._news.get(timeout=patience), 0
                if isinstance(news, Delivery):
                    yield news
                elif news:
                    self._latest = news
                else:
                    self._unfinished -= 1

    def _attend(self, helper: Helper, module: str) -> None:
        task = None
        try:
            with suppress(HelperError), closing(helper):
                helper.prepare(module)
                while task := self._take():
                    for progress in helper.run(task):
                        self._news.put(progress)
                        self.may_go.wait()
                    self._news.put(None)
        finally:
            self._waiting.extend([task] if task else [])
