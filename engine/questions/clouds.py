"""Weighted points of the unit cube, aimed by the cross-entropy method where a rare event happens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, softmax

from engine.arrays import Array
from engine.inputs.law import EDGE, scores_of
from engine.inputs.points import lattice_points

_MOST_VALUES = 2**21  # in a cloud
_PILOT, _ENOUGH, _MOST_STAGES, _MODES = 2048, 160, 8, 4  # points of a stage, and how many of them must count
_UNAIMED = 0.3  # the share of the points that ignores the aim, which bounds every weight
_POWERS = np.geomspace(1e-8, 1, 33)


class Aim(NamedTuple):
    """A mixture of unit normals, in the space of the inputs' normal scores."""

    shares: Array
    centres: Array  # (components, inputs)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Two halves, each a lattice with its own shift. The weights sum to 1."""

    levels: Array  # (inputs, points)
    scores: Array
    fresh: Array  # independent levels, for drawing some inputs again
    weights: Array
    is_aimed: bool

    @classmethod
    def of(cls, count: int, order: Array, rng: np.random.Generator, aim: Aim | None = None) -> Cloud:
        """Make up to `count` points. The best dimensions go to the inputs that come first in `order`."""
        count, places = min(count, 2 ** int(np.log2(_MOST_VALUES / len(order)))), np.argsort(order)
        points = np.hstack([lattice_points(count // 2, 1 + 2 * len(order), rng).T for _ in range(2)])
        levels, fresh = points[1 + 2 * places], points[2 + 2 * places]
        scores, weights = scores_of(levels), np.ones(count)
        if aim:
            scores += aim.centres.T[:, np.searchsorted(np.cumsum(aim.shares)[:-1], points[0])]
            ratios = np.exp(aim.centres @ scores - 0.5 * (aim.centres**2).sum(axis=1, keepdims=True))
            moved, weights = aim.centres.any(axis=0), 1 / (aim.shares @ ratios)
            levels[moved] = np.clip(ndtr(scores[moved]), EDGE, 1 - EDGE)
        return cls(levels, scores, fresh, weights / weights.sum(), aim is not None)


def aiming(log_chances: Callable[[Cloud], Array], order: Array, rng: np.random.Generator) -> Aim:
    """Move towards the event in stages, each as far as enough points allow (after Papaioannou et al. 2019)."""
    aim = None
    for _ in range(_MOST_STAGES):
        cloud = Cloud.of(_PILOT, order, rng, aim)
        targets = softmax(np.log(cloud.weights) + _POWERS[:, None] * np.maximum(log_chances(cloud), -1e12), axis=1)
        counts = 1 / (targets**2).sum(axis=1)
        stage = np.flatnonzero(counts >= min(_ENOUGH, counts.max()))[-1]
        aim = _fitted(cloud.scores, targets[stage], rng)
        if stage == len(_POWERS) - 1:
            break
    assert aim
    return aim


def _fitted(scores: Array, weights: Array, rng: np.random.Generator) -> Aim:
    """Cluster weighted points by k-means. A centre stays at zero along an input unless it is clearly off."""
    centres = scores.T[rng.choice(len(weights), _MODES, p=weights)]
    for _ in range(6):
        nearest = (centres @ scores - 0.5 * (centres**2).sum(axis=1, keepdims=True)).argmax(axis=0)
        members = weights * (nearest == np.arange(_MODES)[:, None])
        shares = members.sum(axis=1, keepdims=True) + 1e-100
        centres = members @ scores.T / shares
    errors = np.linalg.norm(members, axis=1, keepdims=True) / shares
    centres = np.vstack([np.zeros(len(scores)), np.where(abs(centres) > 2 * errors, centres, 0)])
    return Aim(np.append(_UNAIMED, (1 - _UNAIMED) * shares), centres)
