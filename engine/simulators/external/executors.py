"""Where runs are made: on this computer, or on a Dask cluster. Leaving either context stops the runs under way."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from engine.simulators.external.run import Outcome, Run
from engine.simulators.external.supervisor import Worker, run_nearby, run_remotely
from engine.simulators.external.worker import Assignment
from engine.spreading.cluster import connect

CLUSTER_QUEUE = 2000


@dataclass(frozen=True)
class Venue:
    """Where runs are made: submit `task` to `executor` with each, keeping at most `capacity` of them unfinished."""

    executor: Executor
    task: Callable[[Run], Outcome | None]
    capacity: int


@contextmanager
def this_computer(assignment: Assignment, workers: int) -> Iterator[Venue]:
    stop, executor = threading.Event(), ThreadPoolExecutor(workers)
    idle: list[Worker] = []
    try:
        yield Venue(executor, partial(run_nearby, assignment, stop, idle), 2 * workers)
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)
        for worker in idle:
            worker.dismiss()


@contextmanager
def dask_cluster(assignment: Assignment, address: str, workers: int | None) -> Iterator[Venue]:
    with connect(address) as client:
        import distributed

        stop, executor = distributed.Event(client=client), client.get_executor(pure=False)
        try:
            yield Venue(executor, partial(run_remotely, assignment, stop), workers or CLUSTER_QUEUE)
        finally:
            if client.status == "running":
                stop.set()
                executor.shutdown(wait=False)
