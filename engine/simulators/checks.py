"""What every simulator asks of its caller."""

from engine.errors import InputError

MOST_RUNS = 1_000_000


def check_request(runs: int, seed: int) -> None:
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"Cannot make {runs:,} runs. Ask for 1 to {MOST_RUNS:,}.")
    if seed < 0:
        raise InputError(f"The seed is {seed}. Use a whole number of 0 or more.")
