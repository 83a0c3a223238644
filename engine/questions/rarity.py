"""Aims the integration at an event, or at its opposite if that is the rarer."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, logsumexp

from engine.arrays import Array
from engine.models.law import Mixture
from engine.questions.clouds import Aim, Cloud, aiming
from engine.questions.events import Event
from engine.questions.fitted import DRAWS
from engine.questions.integration import Case

_GUIDES, _PILOT = 5, 256  # draws that the aim is taken from
_WIDER = 1.2  # than the noise, for the draws whose tails are heavier


class Target(NamedTuple):
    rare: Event
    is_opposite: bool
    aim: Aim

    def as_asked(self, chances: Array) -> Array:
        chances = np.clip(chances, 0, 1)
        return 1 - chances if self.is_opposite else chances


def target_of(case: Case, event: Event) -> Target:
    is_opposite = bool(mean_chances(case, event, case.points(case.cloud(_PILOT))).mean() > 0.5)
    rare = event.opposite if is_opposite else event
    return Target(rare, is_opposite, aim_at(case, rare))


def mean_chances(case: Case, event: Event, x: Array, draws: int = _GUIDES) -> Array:
    """Give the event's chance at each point, averaged over a few draws."""
    beliefs = case.fitted.beliefs[:: DRAWS // draws]
    return np.mean([each.chances(event, each.law.rough().mixture(x)) for each in beliefs], axis=0)


def aim_at(case: Case, event: Event, within: Callable[[Array], Array] | None = None) -> Aim:
    """Aim at an event, or at the part of it whose points are `within` some region."""
    guides = [(each.law.rough(), each.cuts(event)) for each in case.fitted.beliefs[:: DRAWS // _GUIDES]]

    def log_chances(cloud: Cloud) -> Array:
        x = case.points(cloud)
        found = logsumexp([_log_chances(law.mixture(x), cuts, event.first) for law, cuts in guides], axis=0)
        return np.where(within(x), found, -np.inf) if within else found

    return aiming(log_chances, case.fitted.fit.order, case.fitted.stream(0, 0, 0, 0))


def _log_chances(mixture: Mixture, cuts: Array, first: bool) -> Array:
    """Give roughly the log chance, which still shows the way where the chance itself rounds to zero."""
    weights, means, scales = mixture
    ends = np.concatenate([[-np.inf], cuts, [np.inf]])
    stretches = list(pairwise(ends))[not first :: 2]
    depths = np.max([np.minimum(means - low, high - means) for low, high in stretches], axis=0) / (_WIDER * scales)
    return (np.log(weights + 1e-300) + log_ndtr(np.maximum(depths, -1e6))).max(axis=0)
