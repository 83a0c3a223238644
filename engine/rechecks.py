"""What the checks that fit again have found. An analysis keeps it."""

from typing import NamedTuple

from engine.estimates import Checks
from engine.output import OutputResult
from engine.record import Record


class Variant(NamedTuple):
    """The result of an analysis that differs in one respect, which the name states."""

    name: str
    result: OutputResult


class HeldOut(NamedTuple):
    checks: Checks  # without direct estimates
    gain_error: float  # the standard error of the log score's gain, counting each block once


class Rechecks(Record):
    """One output's checks, each None until it has been run."""

    held_out: HeldOut | None = None
    other_priors: tuple[Variant, ...] | None = None
    fewer_runs: tuple[Variant, ...] | None = None
