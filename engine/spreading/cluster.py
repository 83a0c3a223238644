"""An existing Dask cluster."""

from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import closing
from typing import Any

from engine.errors import InputError
from engine.jobs import Job, Progress, cores
from engine.spreading.helper import Delivery, Helper, HelperError, Task

_POLL_SECONDS = 0.1


def connect(address: str) -> Any:
    """Give a client, to be used as a context."""
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            "Running on a cluster needs Dask. Use Stochsense's Python package, and run: pip install distributed"
        ) from error
    try:
        return distributed.Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}. Check the address, and that it runs.") from error


def on_cluster(tasks: Sequence[Task], address: str, module: str) -> Job[None]:
    """Run the tasks on the cluster's nodes, yielding each one's deliveries when it ends.

    One that fails there is done again here, where an error can be raised as usual.
    """
    yield Progress(f"Connecting to {address}")
    with connect(address) as client:
        import distributed

        stop, executor = distributed.Event(client=client), client.get_executor(pure=False)
        try:
            pending = {executor.submit(_on_node, task, module, stop): task for task in tasks}
            while pending:
                yield Progress("Working on the cluster")
                for future in wait(pending, _POLL_SECONDS, FIRST_COMPLETED).done:
                    task, deliveries = pending.pop(future), _result(future)
                    yield from task() if deliveries is None else deliveries
        finally:
            if client.status == "running":
                stop.set()
                executor.shutdown(wait=False)


def _result(future: Any) -> list[Progress] | None:
    try:
        return future.result()
    except Exception as error:  # Dask passes on whatever a node raised
        text = f"The cluster could not do the work ({error!r}). Each node needs this version of Stochsense."
        raise InputError(text) from error


def _on_node(task: Task, module: str, stop: Any) -> list[Progress] | None:
    """Use a helper, since tasks that shared a worker's process would share its GIL and its limit on BLAS."""
    deliveries: list[Progress] = []
    with closing(Helper(min(cores(), 2))) as helper:
        try:
            helper.prepare(module)
            for progress in helper.run(task):
                if stop.is_set():
                    break
                deliveries += [progress] * isinstance(progress, Delivery)
        except HelperError:
            return None
    return deliveries
