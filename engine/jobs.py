"""Long work is a generator: it yields progress between short blocks and returns its result.

The caller owns the loop, so closing the generator cancels the work and not resuming it pauses the work.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Progress:
    """What is being done, and the share of the whole job that is finished (None if unknown)."""

    stage: str
    fraction: float | None = None


type Job[T] = Generator[Progress, None, T]


def finish[T](job: Job[T], report: Callable[[Progress], None] | None = None) -> T:
    """Run a job to its end and return its result.

    Parameters
    ----------
    job
        A generator of `Progress`, such as `analysing` gives.
    report
        Called with each `Progress`.

    Returns
    -------
    T
        What the job returns.
    """
    while True:
        try:
            progress = next(job)
        except StopIteration as stop:
            return stop.value
        if report:
            report(progress)


def retold[T](job: Job[T], change: Callable[[Progress], Progress]) -> Job[T]:
    """The job, with its progress changed."""
    with closing(job):
        while True:
            try:
                progress = next(job)
            except StopIteration as stop:
                return stop.value
            yield change(progress)


def as_part[T](job: Job[T], number: int, count: int) -> Job[T]:
    """The job, with its progress counted as one of several equal parts."""
    return retold(job, lambda progress: replace(progress, fraction=(number + (progress.fraction or 0)) / count))


def headed[T](heading: str, job: Job[T]) -> Job[T]:
    """The job, with a heading before each of its stages."""
    return retold(job, lambda progress: Progress(f"{heading}: {progress.stage}", progress.fraction))


def cores() -> int:
    """The number of threads to use: STOCHSENSE_THREADS, or every core this process may run on."""
    if chosen := os.environ.get("STOCHSENSE_THREADS"):
        return max(1, int(chosen))
    return os.process_cpu_count() or 1


def in_parallel[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map over every core, in order. Closing the iterator drops the items not yet begun."""
    pool = ThreadPoolExecutor(cores())
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


def read_ahead[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`in_parallel` for items too many to hold at once: only a few are taken before their results are wanted."""
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(cores()) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > cores():
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def interleave(tasks: Sequence[Iterator[None]], seconds: float = 0.05) -> Iterator[None]:
    """Run generators on every core in turns of about `seconds`, yielding as turns end.

    No core waits for another, so some tasks are still in their turn at a yield. Each then stops until the next.
    """

    def turn(task: Iterator[None]) -> Iterator[None] | None:
        due = time.monotonic() + seconds
        return task if any(time.monotonic() > due for _ in task) else None

    pool = ThreadPoolExecutor(cores())
    try:
        turns = {pool.submit(turn, task) for task in tasks}
        while turns:
            ended, turns = wait(turns, return_when=FIRST_COMPLETED)
            turns |= {pool.submit(turn, task) for each in ended if (task := each.result())}
            yield
    finally:
        pool.shutdown(cancel_futures=True)


def single_threaded_algebra() -> AbstractContextManager[object]:
    """Hold BLAS to one thread, as a context.

    Our own threads fill the cores; BLAS's would fight them, and make rounding depend on their number.
    """
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)
