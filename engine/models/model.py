"""What a density regression must provide. Chains, stopping, measures and checks are shared."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from engine.arrays import Array, Arrays
from engine.models.law import Law


class Model(Protocol):
    """A sampler for one `Sample`. It keeps no state of its own, so threads share it."""

    def start(self, rng: np.random.Generator) -> Arrays:
        """A chain's first state."""

    def pursue(self, state: Arrays, sets: Sequence[tuple[int, ...]], rng: np.random.Generator) -> Arrays:
        """A state that is no worse, after a search for structure that the residuals show along these sets of inputs."""

    def advance(self, state: Arrays, rng: np.random.Generator, sweeps: int, tuning: bool) -> Arrays:
        """The state after more sweeps, which may reuse the arrays of `state`. Step sizes adapt while `tuning`."""

    def trace(self, state: Arrays) -> dict[str, float]:
        """Scalars worth watching, by the names that users see. The first is "Log-likelihood"."""

    def draw(self, state: Arrays) -> Arrays:
        """A copy of the part of the state that defines the law; it does not grow with the runs."""

    def law(self, draw: Arrays) -> Law:
        """The conditional law that a draw defines."""

    def structure(self, state: Arrays) -> tuple[Array, Array, Array]:
        """Each run's cluster and group, and each group's knot in the inputs' own units, (groups, inputs)."""

    def remarks(self, draws: Sequence[Arrays]) -> tuple[list[str], list[str]]:
        """Warnings and notes that are particular to this model and these draws."""
