"""A process that runs jobs for its parent. Like a generator, it goes on only while it is asked for more."""

import gc
import importlib
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.jobs import Job, Progress, single_threaded_algebra
from engine.spreading.children import own_pipes, send, start

type Task = Callable[[], Job[None]]  # it can be pickled, and gives its results as `Delivery`
_BEAT_SECONDS = 0.3


@dataclass(frozen=True)
class Delivery(Progress):
    """Progress that carries a result, and so is passed on from wherever its job runs."""


class HelperError(Exception):
    """The helper has ended, by a fault of its job's or of its own."""


class Helper:
    def __init__(self, threads: int) -> None:
        self._process = start(__name__, {"STOCHSENSE_THREADS": str(threads)})

    def prepare(self, module: str) -> None:
        """Wait until it has imported a module."""
        self._ask(module)

    def run(self, task: Task) -> Iterator[Progress]:
        """Give the job's deliveries, with some plain progress between them."""
        progress = self._ask(task)
        while progress:
            yield progress
            progress = self._ask(None)

    def stop(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.stop()
        with suppress(OSError), self._process:
            pass

    def _ask(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            send(request, self._process.stdin)
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.PickleError) as error:
            raise HelperError from error


def serve() -> None:
    """Import a module, and then run each task. An error ends the process quietly: the parent does that task itself."""
    gc.set_threshold(200_000)
    requests, replies = own_pipes()

    def reply(message: object) -> Any:
        send(message, replies)
        return pickle.load(requests)

    with suppress(Exception), replies:
        importlib.import_module(pickle.load(requests))
        while task := reply(None):
            with single_threaded_algebra():
                due = 0.0
                for progress in task():
                    if (is_delivery := isinstance(progress, Delivery)) or time.monotonic() > due:
                        reply(progress if is_delivery else Progress(progress.stage))
                        due = time.monotonic() + _BEAT_SECONDS
