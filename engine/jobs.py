"""Long work is a generator: it yields progress between short blocks and returns its result.

The caller owns the loop, so closing the generator cancels the work and not resuming it pauses the work.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Progress:
    """What is being done, and the share of the whole job that is finished (None if unknown)."""

    stage: str
    fraction: float | None = None


Job: TypeAlias = Generator[Progress, None, T]


def finish(job: Job[T], report: Callable[[Progress], None] | None = None) -> T:
    """Run a job to its end and return its result."""
    while True:
        try:
            progress = next(job)
        except StopIteration as stop:
            return stop.value
        if report:
            report(progress)


def cores() -> int:
    """The number of threads to use: STOCHSENSE_THREADS, or every core this process may run on."""
    if chosen := os.environ.get("STOCHSENSE_THREADS"):
        return max(1, int(chosen))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map over every core, in order. Closing the iterator drops the items not yet begun."""
    pool = ThreadPoolExecutor(cores())
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)
