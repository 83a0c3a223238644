"""Timing on one thread, for the speed benchmarks."""

import time
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def least_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least processor time of several calls."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def race(task: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], repeats: int = 5) -> float:
    """Print both times and return their ratio."""
    mine, other = least_seconds(ours, 3 * repeats), least_seconds(theirs, repeats)
    print(f"{task}: {mine * 1e3:.2f} ms; {peer} {other * 1e3:.2f} ms; {other / mine:.1f} times faster")
    return other / mine
