"""What a model must provide to be fitted. Stopping, measures and checks are shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic
from engine.models.law import Law

type Starter = Callable[[Arrays, np.random.Generator], Arrays]


class Clustering(NamedTuple):
    """How one state divides the runs. A run that was not fitted has the label −1."""

    clusters: Array  # per run: the runs of a cluster share a regression
    groups: Array  # per run: the runs of a group share a knot
    knots: Array  # (groups, inputs), in the inputs' own units


class Sampler:
    """Draws from a model's posterior, for one `Sample`. It keeps no state of its own, so threads share it."""

    def describe(self, draws: Sequence[Arrays] | None = None) -> Arrays:
        """Give the dictionary: what these draws, or any draws, refer to, such as scales and basis functions.

        It is stored beside them. With it the model's reader makes laws of them, with no runs, priors or sampler.
        """
        return {}

    def remarks(self, draws: Sequence[Arrays]) -> Iterable[Diagnostic]:
        """Give the warnings and notes that are particular to this model and these draws."""
        return ()

    def held_out(self, draw: Arrays, runs: Array) -> Law | None:
        """Give the law at these runs as if each one's block had not been fitted, if the model can do so exactly."""
        return None


class IndependentSampler(Sampler, ABC):
    """A sampler that needs no Markov chain, and so no warm-up and no test of convergence."""

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> Arrays:
        """Draw from the posterior."""


class MarkovSampler(Sampler, ABC):
    """A sampler that moves a state, sweep by sweep."""

    sweep_worth = 1.0  # the more a sweep achieves, the fewer are made between draws
    sticky: tuple[str, ...] = ()  # how the names begin of traces in which chains can lodge apart for good

    def sweeps_for(self, effort: float) -> int:
        """Count the sweeps that achieve as much as `effort` sweeps of worth 1."""
        return max(1, round(effort / self.sweep_worth))

    def preparing(self) -> Iterator[None]:
        """Do, in short pieces, what every chain's start would otherwise wait for."""
        yield from ()

    def without(self, runs: Array) -> Self:
        """Make a sampler of the other runs, with the same dictionary. Only the members of a stack need to."""
        raise NotImplementedError

    @property
    def needs_clear_lead(self) -> bool:
        """Whether a stack should prefer another member that predicts about as well."""
        return False

    @abstractmethod
    def start(self, rng: np.random.Generator) -> Arrays:
        """Find a chain's first state."""

    def start_from(self, tried: Sequence[Arrays], rng: np.random.Generator) -> Arrays:
        """Find a first state, given any that chains reached `without` some of the runs."""
        return self.start(rng)

    def following(self, guide: Self, state: Arrays) -> Starter:
        """Give what turns states that a `guide` reached for a similar output, such as this one, into first states.

        Those need no warm-up. Raise ValueError if the model has no such way, or such states are of no use.
        """
        raise ValueError

    @abstractmethod
    def advance(self, state: Arrays, rng: np.random.Generator, sweeps: int, tuning: bool) -> Arrays:
        """Make more sweeps, which may reuse the arrays of `state`. Step sizes adapt while `tuning`."""

    @abstractmethod
    def trace(self, state: Arrays) -> dict[str, float]:
        """Give the scalars worth watching, by the names that users see. The first is "Log-likelihood"."""

    @abstractmethod
    def draw(self, state: Arrays) -> Arrays:
        """Copy the part of the state that defines the law."""

    @abstractmethod
    def check_state(self, state: Arrays) -> None:
        """Raise ValueError or LookupError unless `advance` can safely take this state, which came from a file."""

    def pursue(self, state: Arrays, sets: Sequence[tuple[int, ...]], rng: np.random.Generator) -> Arrays:
        """Search for structure that the residuals show along these sets of inputs. The new state is no worse."""
        return state

    def clustering(self, state: Arrays) -> Clustering | None:
        """Tell how the state divides the runs, if the model does."""
        return None
