"""One chain of draws, and what it has produced so far."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Arrays
from engine.models.sampler import IndependentSampler, MarkovSampler, Sampler

_WORK = 100_000  # runs × sweeps between chances to stop


def resumed(stream: Mapping[str, Any]) -> np.random.Generator:
    """A generator that carries on from a stored state."""
    rng = np.random.Generator(np.random.PCG64())
    rng.bit_generator.state = stream
    return rng


@dataclass(eq=False)
class Chain:
    """A chain. Its methods are generators that pause after each small piece of work.

    Where they pause changes no number.
    `rng` and `state` are the checkpoint, which only more sampling needs. Independent draws have no state or traces.
    """

    rng: np.random.Generator
    state: Arrays = field(default_factory=dict)
    traces: list[dict[str, float]] = field(default_factory=list)  # one per step, warm-up included
    draws: list[Arrays] = field(default_factory=list)  # one per step after the warm-up, the earliest dropped
    measure_draws: list[Arrays] = field(default_factory=list)  # one per step after the warm-up

    def start_from(self, sampler: MarkovSampler, tried: Sequence[Arrays]) -> Iterator[None]:
        self.state = sampler.start_from(tried, self.rng)
        yield

    def advance(self, sampler: Sampler, runs: int, sweeps: int, tuning: bool) -> Iterator[None]:
        """Make one step."""
        yield from self._sweep(sampler, runs, sweeps, tuning)
        self.traces.append(self._trace(sampler))

    def _sweep(self, sampler: Sampler, runs: int, sweeps: int, tuning: bool) -> Iterator[None]:
        if isinstance(sampler, MarkovSampler):
            if not self.state:
                self.state = sampler.start(self.rng)
                yield
            piece = min(max(1, _WORK // runs), sampler.sweeps_for(_WORK / runs))
            for done in range(0, sweeps, piece):
                self.state = sampler.advance(self.state, self.rng, min(piece, sweeps - done), tuning)
                yield

    def _trace(self, sampler: Sampler) -> dict[str, float]:
        return sampler.trace(self.state) if isinstance(sampler, MarkovSampler) else {}

    def draw(self, sampler: Sampler) -> Arrays:
        if isinstance(sampler, MarkovSampler):
            return sampler.draw(self.state)
        assert isinstance(sampler, IndependentSampler)
        return sampler.draw(self.rng)

    def warm_up(self, sampler: Sampler, runs: int, sweeps: int, steps: int) -> Iterator[None]:
        for _ in range(steps):
            yield from self.advance(sampler, runs, sweeps, tuning=True)

    def pursue(self, sampler: MarkovSampler, sets: Sequence[tuple[int, ...]]) -> Iterator[None]:
        self.state = sampler.pursue(self.state, sets, self.rng)
        yield

    def measure_again(self, last: int, measure: Callable[[Arrays, int], Arrays]) -> Iterator[None]:
        for back in range(-min(last, len(self.draws)), 0):
            self.measure_draws[back] = measure(self.draws[back], len(self.measure_draws) + back)
            yield

    def sample(
        self, sampler: Sampler, runs: int, sweeps: int, steps: int, measure: Callable[[Arrays, int], Arrays]
    ) -> Iterator[None]:
        for _ in range(steps):
            yield from self._sweep(sampler, runs, sweeps, tuning=False)
            trace, draw = self._trace(sampler), self.draw(sampler)
            measured = measure(draw, len(self.measure_draws))
            self.traces.append(trace)  # together, since another thread may be reading the history
            self.measure_draws.append(measured)
            self.draws.append(draw)
            yield

    def copy(self) -> Chain:
        rng = resumed(self.rng.bit_generator.state)
        state = {name: values.copy() for name, values in self.state.items()}
        return Chain(rng, state, [*self.traces], [*self.draws], [*self.measure_draws])
