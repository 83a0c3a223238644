"""One output's fit, ready to be asked questions."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Array, Arrays
from engine.fitting.fit import Fit
from engine.fitting.problem import Problem
from engine.models.law import Law, Mixture
from engine.questions.beyond import Continued, End, Reach, Tails
from engine.questions.clouds import Cloud
from engine.questions.events import Event
from engine.questions.kernels.events import event_chances
from engine.recent import Recent
from engine.runs.sample import Sample

DRAWS, _LAWS = 80, 128


@dataclass(frozen=True, eq=False)
class Fitted:
    problem: Problem
    fit: Fit
    # These are kept so that one new question costs only its own work.
    answered: Recent[Any] = field(default_factory=lambda: Recent(64))
    clouds: Recent[Cloud] = field(default_factory=lambda: Recent(20))

    @property
    def sample(self) -> Sample:
        return self.problem.sample

    @cached_property
    def laws(self) -> list[Law]:
        """Posterior draws, evenly spaced along every chain."""
        return [self.fit.law(draw) for draw in self.fit.spaced_draws(_LAWS)]

    @cached_property
    def beliefs(self) -> list[Belief]:
        """The draws that questions are put to. Every fit has as many, evenly spaced."""
        kinds, skipped = self.fit.kinds, len(self.fit.chains[0].measure_draws) - len(self.fit.chains[0].draws)
        chains, places = np.divmod(np.arange(DRAWS) * kinds.size // DRAWS, kinds.shape[1])
        return [
            Belief(self, self.continued(self.fit.chains[n].draws[own], [n, skipped + own]), kinds[n, own], (n, own))
            for n, own in zip(chains.tolist(), places.tolist(), strict=True)
        ]

    def continued(self, draw: Arrays, key: list[int]) -> Continued:
        return Continued.drawn(self.fit.law(draw), self.reach, self.stream(*key))

    def stream(self, *key: int) -> np.random.Generator:
        return np.random.default_rng([self.problem.settings.seed, 4, len(key), *key])

    @cached_property
    def reach(self) -> Reach:
        return Reach.of(self.sample, self.problem.inputs)

    @cached_property
    def ends(self) -> list[End]:
        return End.both(self.sample.y, self.beliefs[0].law.warp.discrete)


@dataclass(frozen=True, eq=False)
class Belief:
    """A posterior draw, with its own guess at what lies beyond the runs."""

    fitted: Fitted
    law: Continued
    kind: int  # as `Fit.kinds` numbers it
    place: tuple[int, int]  # among the fit's chains, and that chain's draws

    @cached_property
    def _tails(self) -> Tails:
        return Tails.drawn(self.law, self.fitted.sample, self.fitted.stream(*self.place, 0))

    def cuts(self, event: Event) -> Array:
        """Give the event's cuts on the latent scale."""
        return self._tails.latent(np.array(event.cuts), self.law.warp, self.fitted.ends)

    def chances(self, event: Event, mixture: Mixture) -> Array:
        """Give the event's chance at each point of one of this draw's mixtures."""
        return event_chances(*mixture, self.cuts(event), event.first, self._tails.noise)
