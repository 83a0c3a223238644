"""What a fit leaves behind: enough to show it, to explore it and to continue it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Array, Arrays
from engine.fitting.chain import Chain
from engine.jobs import Progress
from engine.measures.catalogue import MEASURES
from engine.models.catalogue import MODELS
from engine.models.model import Model, Reader
from engine.models.sampler import Clustering
from engine.models.stack.parts import by_member, members_in

DRAWS = 64  # per chain and round


def stack(rows: Sequence[Sequence[Arrays]]) -> Arrays:
    """Stack each chain's measure draws as arrays (chains, draws, ...)."""
    return {key: np.array([[measure_draws[key] for measure_draws in row] for row in rows]) for key in rows[0][0]}


@dataclass(eq=False)
class Fit:
    model: Model
    chains: list[Chain]
    order: Array  # the inputs, those that the warm-up found to matter first
    dictionary: Arrays  # what the draws refer to
    rounds: int = 0
    posterior: Arrays = field(default_factory=dict)  # by measure key: the final draws (chains, draws, inputs)
    dominant: tuple[int, ...] = ()  # the inputs that the warm-up found to tell nearly everything
    restarts: int = 0  # how often the warm-up moved a lagging chain
    clusterings: tuple[Clustering, ...] = ()  # of each chain's last state, if the model has clusters

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the model by its name, and the reader not at all."""
        return _of_model, (self.model.name, *(getattr(self, each.name) for each in fields(self)[1:]))

    @property
    def is_brief(self) -> bool:
        """Whether it only followed a similar output's fit, for less than a round."""
        return self.rounds > 0 and len(self.chains[0].measure_draws) < DRAWS

    @cached_property
    def law(self) -> Reader:
        """Read a draw as the law of the output."""
        assert self.model.reader
        return self.model.reader(self.dictionary)

    @property
    def draws(self) -> list[Arrays]:
        """The draws that the result rests on, chain after chain."""
        return [draw for chain in self.chains for draw in chain.draws]

    def draws_of(self, model: str) -> list[Arrays]:
        """Give the draws that one model made, alone or as a member of a stack."""
        own = by_member(self.draws) if self.model.members else {self.model.name: self.draws}
        return own.get(model, [])

    @property
    def kinds(self) -> Array:
        """Number the draws (chains, draws) by the member of a stack that made each; all 0 for any other model."""
        makers = [[members_in(draw)[0] if self.model.members else "" for draw in c.draws] for c in self.chains]
        return np.unique(makers, return_inverse=True)[1].reshape(len(makers), -1)

    def spaced_draws(self, count: int) -> list[Arrays]:
        draws = self.draws
        return draws[:: max(1, len(draws) // count)]

    def coarse_measures(self) -> Arrays:
        return stack([chain.measure_draws[-len(chain.draws) :] for chain in self.chains])

    def history(self) -> History:
        return History([[*chain.traces] for chain in self.chains], [[*chain.measure_draws] for chain in self.chains])


def _of_model(name: str, *parts: Any) -> Fit:
    return Fit(MODELS[name], *parts)


@dataclass(frozen=True, eq=False)
class History:
    """The chains' steps at one moment. It is safe to read while the chains go on."""

    _traces: list[list[dict[str, float]]]
    _measured: list[list[Arrays]]

    @property
    def warm_up(self) -> int:
        """The number of steps that have no measures."""
        return max(len(self._traces[0]) - len(self._measured[0]), 0)

    def parameters(self) -> dict[str, list[Array]]:
        """By name, each chain's value at every step."""
        names = next((chain[0] for chain in self._traces if chain), {})
        return {name: [np.array([step[name] for step in chain]) for chain in self._traces] for name in names}

    def measures(self) -> dict[str, list[Array]]:
        """By key, each chain's values (steps after the warm-up, inputs), before the fine correction."""
        keys = [key for key in next((chain[0] for chain in self._measured if chain), {}) if key in MEASURES]
        return {key: [np.array([step[key] for step in chain]) for chain in self._measured] for key in keys}


@dataclass(frozen=True)
class Sampled(Progress):
    """Progress of a fit. `fraction` assumes that the present round is the last."""

    output: str = ""
    inputs: tuple[str, ...] = ()
    history: History | None = None
