"""The doubt about what lies beyond the runs, which a model's own draws leave out.

A model carries on in one way: flat or straight beyond the inputs that were run, with normal tails and a settled warp.
Here each draw gets its own way, so that an answer that rests on them has a wider interval.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from engine.arrays import Array
from engine.inputs.joint import InputDistribution
from engine.inputs.law import scores_of
from engine.models.law import Law, Mixture, Warp
from engine.questions.kernels.events import TAIL_START, bent
from engine.runs.sample import Sample

_FOLLOWING, _CURVING = (0.8, 0.4), (0.0, 1.0)  # normal priors: how far a draw keeps the edge's slope, and bends from it
_NOISE_SHAPE_SD, _WARP_SHAPE = 0.2, (0.15, 0.5)  # a fitted warp errs light, more than heavy, beyond the runs
_SHAPES = np.linspace(-3, 3, 25) * _NOISE_SHAPE_SD
_EXCESSES = np.linspace(0, 6, 121)
_MOST_RUNS, _TRUSTED = 2000, 3  # the warp is trusted up to the third outermost value


class Reach(NamedTuple):
    """The box that the runs' inputs fill, on the log scale for some. Categories have no ends."""

    low: Array
    high: Array
    logarithmic: Array

    @classmethod
    def of(cls, sample: Sample, inputs: InputDistribution) -> Reach:
        ends = np.array([sample.x.min(axis=0), sample.x.max(axis=0)])
        logarithmic = np.array([law.logarithmic for law in inputs.marginals]) & (ends[0] > 0)
        low, high = _scaled(ends, logarithmic)
        is_category = np.array([column.kind == "category" for column in sample.inputs])
        margin = np.where(is_category, np.inf, 3 * (high - low) / len(sample.y))  # as far as chance leaves unvisited
        return cls(_unscaled(low - margin, logarithmic), _unscaled(high + margin, logarithmic), logarithmic)

    def outside(self, x: Array, among: Array) -> Array:
        """Tell which points lie beyond the runs in any of the inputs `among`."""
        found = np.zeros(len(x), bool)
        for j in among.tolist():
            found |= (x[:, j] < self.low[j]) | (x[:, j] > self.high[j])
        return found


def _scaled(x: Array, logarithmic: Array) -> Array:
    return np.where(logarithmic, np.log(np.maximum(x, 1e-300)), x)


def _unscaled(x: Array, logarithmic: Array) -> Array:
    return np.where(logarithmic, np.exp(np.minimum(x, 700)), x)


class Continued(Law):
    """A law whose means, beyond the runs' inputs, follow the slope at the edge in part, and curve away from it."""

    def __init__(self, law: Law, reach: Reach, ways: tuple[float, float]) -> None:
        self.plain, self._reach, self._ways, self.warp, self.uses = law, reach, ways, law.warp, law.uses
        self._numeric = np.flatnonzero(law.uses & np.isfinite(reach.high))

    @classmethod
    def drawn(cls, law: Law, reach: Reach, rng: np.random.Generator) -> Continued:
        return cls(law, reach, (rng.normal(*_FOLLOWING), rng.normal(*_CURVING)))

    def rough(self) -> Continued:
        return Continued(self.plain.rough(), self._reach, self._ways)

    def mixture(self, x: Array) -> Mixture:
        mixture = self.plain.mixture(x)
        if not len(rows := np.flatnonzero(self._reach.outside(x, self._numeric))):
            return mixture
        far, probes = x[rows].T, np.tile(x[rows].T, 2)
        places, points = np.nonzero((far < self._reach.low[:, None]) | (far > self._reach.high[:, None]))
        places, points = places[self.uses[places]], points[self.uses[places]]
        low, high, logarithmic = (part[places] for part in self._reach)
        low, high, value = (_scaled(each, logarithmic) for each in (low, high, far[places, points]))
        edge = np.clip(value, low, high)
        distance = np.sqrt(np.bincount(points, ((value - edge) / (high - low)) ** 2))  # in widths of the box
        share = 0.5 / np.maximum(distance, 0.5)  # of that distance, over which the slope is taken
        probes[places, points] = _unscaled(edge, logarithmic)
        probes[places, len(rows) + points] = _unscaled(edge - (value - edge) * share[points], logarithmic)
        at_edge, within = np.split(self.plain.mixture(probes.T).means, 2, axis=1)
        rise, (following, curving) = (at_edge - within) / share, self._ways
        mixture.means[:, rows] += following * (at_edge + rise - mixture.means[:, rows]) + curving * distance * rise
        return mixture


@dataclass(frozen=True, eq=False)
class Tails:
    """The shapes of a draw's lower and upper tails, as `bent` takes them.

    Those of the noise are drawn given the runs' residuals. Those of the warp, where no run is, come from their prior.
    """

    noise: Array
    warp: Array

    @classmethod
    def drawn(cls, law: Law, sample: Sample, rng: np.random.Generator) -> Tails:
        rows = slice(None, None, 1 + len(sample.y) // _MOST_RUNS)
        below, up_to = law.cdf(sample.x[rows], np.column_stack([np.nextafter(sample.y, -np.inf), sample.y])[rows]).T
        scores = scores_of(below + rng.random(len(below)) * (up_to - below))
        return cls(np.array([_noise_shape(side * scores, rng) for side in (-1, 1)]), rng.normal(*_WARP_SHAPE, 2))

    def latent(self, cuts: Array, warp: Warp, ends: Sequence[End]) -> Array:
        """Put values of the output on the latent scale.

        Beyond an end, a warp may bend towards a bound that the few outermost runs suggested, or know no more levels.
        It then goes on as it did on the way there.
        """
        latent = warp.latent(cuts)
        for end in ends:
            inner, edge = warp.latent(np.array([end.inner, end.edge]))
            for n in np.flatnonzero(end.side * (cuts - end.edge) > 0) if 0 < abs(edge - inner) < np.inf else ():
                excess = abs(edge - inner) * end.steps_to(cuts[n])
                if not warp.discrete:
                    excess = min(excess, abs(latent[n] - edge))
                shape = self.warp[int(end.side > 0)] if excess < np.inf else 0.0
                latent[n] = edge + end.side * bent(excess, shape)
        return latent


class End(NamedTuple):
    """One end of the runs' outputs: the last value up to which a warp is trusted, and one further in."""

    side: int
    edge: float
    inner: float
    nears_zero: bool  # no run crosses zero, which lies this way
    is_count: bool

    @classmethod
    def both(cls, y: Array, discrete: bool) -> list[End]:
        """Leave out an end at which the runs pile up, since that is a floor or a cap."""
        found, is_count = [], bool(discrete and y.min() >= 0 and (y == y.round()).all())
        for side in -1, 1:
            outward = np.sort(side * y)
            levels, counts = np.unique(outward, return_counts=True)
            is_open = counts[-1] <= max(_TRUSTED, len(y) / 100, 2 * counts[-2] * discrete)
            if discrete:  # a warp of levels is known midway between them
                places = np.minimum(np.searchsorted(levels, outward), len(levels) - 2)
                known = (levels[places] + levels[places + 1]) / 2
            else:
                known = outward
            within = known[known < known[-_TRUSTED]]
            if len(within) and is_open:
                inner = within[max(len(within) - 1 - len(y) // 10, 0)]
                found.append(cls(side, side * known[-_TRUSTED], side * inner, levels[-1] <= 0, is_count))
        return found

    def steps_to(self, value: float) -> float:
        """Give the distance from the edge, in steps as long as that from `inner`.

        Towards zero it is on a log scale. Counts rise on that of their root, on which an exponential tail is normal.
        """
        points = np.array([np.floor(value) + 0.5 if self.is_count else value, self.edge, self.inner])
        if self.nears_zero and points[0] * self.edge <= 0:
            return np.inf
        far, edge, inner = np.log(abs(points)) if self.nears_zero else np.sqrt(points) if self.is_count else points
        return max((far - edge) / (edge - inner), 0.0)


def _noise_shape(scores: Array, rng: np.random.Generator) -> float:
    """Draw the shape under which the scores in the upper tail would be normal."""
    counts = np.histogram(np.minimum(scores - TAIL_START, _EXCESSES[-1]), _EXCESSES)[0]
    posterior = _log_densities() @ counts - (_SHAPES / _NOISE_SHAPE_SD) ** 2 / 2
    return float(rng.choice(_SHAPES, p=softmax(posterior)))


@cache
def _log_densities() -> Array:
    """For each shape, the log density of a score between each two `_EXCESSES`, but for a constant."""
    scores = TAIL_START + np.array([[bent(excess, shape) for excess in _EXCESSES] for shape in _SHAPES])
    return np.log(np.diff(scores)) - (scores[:, 1:] + scores[:, :-1]) ** 2 / 8
