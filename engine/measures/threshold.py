"""What an output can show: the least effect worth a verdict, and whether rare events leave room for one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.diagnostics import Diagnostic, note, warning
from engine.runs.sample import Sample
from engine.wording import counted, number_text

RESOLUTION = 0.25  # of the output's spread, on its normal scores: the noise with which the overall effect reads it
_FEWEST_EVENTS = 20  # fewer cannot clear an input: a further cause of one event in seven might not have shown


class Capacity(NamedTuple):
    entropy: float  # nats, of the output's distinct values in the runs
    events: int  # runs that differ from the commonest value
    runs: int
    usual: str  # that value

    @classmethod
    def of(cls, sample: Sample) -> Capacity:
        values, counts = np.unique(sample.y, return_counts=True)
        shares, usual, levels = counts / counts.sum(), values[counts.argmax()], sample.output.levels
        label = levels[int(usual)] if levels else number_text(usual)
        return cls(float(-shares @ np.log(shares)), int(counts.sum() - counts.max()), len(sample.y), label)

    @property
    def rarity(self) -> float:
        return max(self.events, 1) / self.runs

    @property
    def scale(self) -> float:
        """The share of one bit that the output holds, if less than all. Thresholds in nats shrink by it."""
        return 1.0 if self.rarity > 0.25 else min(self.entropy / math.log(2), 1.0)

    @property
    def too_few_events(self) -> bool:
        return self.scale < 1 and self.events < _FEWEST_EVENTS

    def diagnostics(self, threshold: float) -> Iterator[Diagnostic]:
        if self.too_few_events:
            text = (
                f"The result rests on only {counted(self.events, 'event')}: every other run gave {self.usual}. That is "
                f"too few to call any input negligible; at least {_FEWEST_EVENTS} are needed."
            )
            yield warning("too_few_events", text)
        if self.scale < 1:
            text = (
                f"The output differs from {self.usual} in {self.events:,} of the {self.runs:,} runs. It holds only "
                f"{self.entropy:.2g} nats, so the threshold was lowered in step, to {threshold * self.scale:.2g} nats."
            )
            yield note("threshold_lowered", text)
