"""What the built-in simulators share: limits, and running in batches on every core."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.jobs import Job, Progress, cores, in_parallel

MOST_RUNS = 1_000_000


def check_request(runs: int, seed: int) -> None:
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"Cannot make {runs:,} runs. Ask for 1 to {MOST_RUNS:,}.")
    if seed < 0:
        raise InputError(f"The seed is {seed}. Use a whole number of 0 or more.")


def in_batches(stage: str, rows_of: Callable[[range], Array], runs: int, size: int) -> Job[Array]:
    """Join the rows that `rows_of` gives for each batch of runs. Returns (columns, runs)."""
    yield Progress(stage, 0)
    batches = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    queued = 32 * cores()  # no more than this, so that a paused job comes to rest
    done = []
    for first in range(0, len(batches), queued):
        for rows in in_parallel(rows_of, batches[first : first + queued]):
            done.append(rows)
            yield Progress(stage, len(done) / len(batches))
    return np.concatenate(done).T.copy()
