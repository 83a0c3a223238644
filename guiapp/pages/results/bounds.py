"""The limits that are one number, and so can be drawn and dragged."""

import re
from math import floor, log10
from typing import NamedTuple

import numpy as np

from engine.output import OutputResult
from engine.questions.events import NUMBER
from guiapp.findings.answers import odds

_STEPS = 300  # at least, across the output's range


class Bound(NamedTuple):
    output: str
    sign: str
    at: float

    @property
    def condition(self) -> str:
        return f"{self.output if self.output.isidentifier() else f'`{self.output}`'} {self.sign} {self.at:.10g}"


def bound_of(output: OutputResult, condition: str) -> Bound | None:
    found = re.fullmatch(rf"\s*`?{re.escape(output.name)}`?\s*([<>]=?)\s*([-+]?{NUMBER.pattern})\s*", condition)
    return Bound(output.name, found[1], float(found[2])) if found else None


def bounds_of(output: OutputResult) -> list[Bound]:
    return [bound for limit in output.limits if (bound := bound_of(output, limit.condition))]


def moved(output: OutputResult, bound: Bound | None, to: float) -> tuple[Bound, str]:
    """Move a bound to a round value nearby, or make one that faces the nearer tail. Say roughly what its chance is."""
    found = output.distribution
    assert found
    x, cumulative = np.array(found.cumulative.x), found.cumulative.median
    at = round(to, -floor(log10((to if found.logarithmic and to > 0 else np.ptp(x)) / _STEPS)))
    below = float(np.interp(at, x, cumulative))
    sign = bound.sign if bound else "<" if below < 0.5 else ">"
    chance = below if sign.startswith("<") else 1 - below
    return Bound(output.name, sign, at), "under 1%" if chance < 0.01 else f"about {odds(round(chance, 2))}"
