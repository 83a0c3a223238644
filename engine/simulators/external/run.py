"""One run: what goes in and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

type Value = int | float | str


class Spelled(float):
    """A number that is passed on as its file wrote it, such as 3.10."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Spelled, (self.text,)


@dataclass(frozen=True)
class Run:
    row: int  # of the design, counted from 1
    label: Value  # the design's `run` column
    seed: int
    inputs: dict[str, Value]


@dataclass(frozen=True)
class Outcome:
    """The outputs, or the reason why there are none."""

    simulator: str  # the fingerprint of what made the run
    outputs: dict[str, float] = field(default_factory=dict)
    failure: str = ""


class RunError(Exception):
    """The simulator gave no result for this run. The message is the reason."""


type Call = Callable[[Run, Path], dict[str, float]]
"""Makes one run. The path is where it may create its working folder."""
