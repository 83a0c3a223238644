"""The doubt about what lies beyond the runs, which a model's own draws leave out.

A model carries on in one way: flat or straight beyond the inputs that were run, with normal tails and a settled warp.
Here each draw gets its own way, so that an answer that rests on them has a wider interval.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from engine.arrays import Array
from engine.inputs.joint import InputDistribution
from engine.inputs.law import scores_of
from engine.models.expansion.tabulated import line
from engine.models.law import Law, Mixture, Warp
from engine.questions.kernels.events import TAIL_START, bent
from engine.runs.sample import Sample

_FOLLOWING, _CURVING = (0.8, 0.4), (0.0, 1.0)  # normal priors: how far a draw keeps the edge's slope, and bends from it
_NOISE_SHAPE_SD, _WARP_SHAPE_SD = 0.2, 0.3
_SHAPES = np.linspace(-3, 3, 25) * _NOISE_SHAPE_SD
_EXCESSES = np.linspace(0, 6, 121)
_MOST_RUNS, _TRUSTED = 2000, 3  # the warp is trusted up to the third outermost value


class Reach(NamedTuple):
    """The box that the runs' inputs fill, on the log scale for some. Categories have no ends."""

    low: Array
    high: Array
    logarithmic: Array

    @classmethod
    def of(cls, sample: Sample, inputs: InputDistribution) -> "Reach":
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
        self._law, self._reach, self._ways, self.warp, self.uses = law, reach, ways, law.warp, law.uses
        self._numeric = np.flatnonzero(law.uses & np.isfinite(reach.high))

    @classmethod
    def drawn(cls, law: Law, reach: Reach, rng: np.random.Generator) -> "Continued":
        return cls(law, reach, (rng.normal(*_FOLLOWING), rng.normal(*_CURVING)))

    def rough(self) -> "Continued":
        return Continued(self._law.rough(), self._reach, self._ways)

    def mixture(self, x: Array) -> Mixture:
        if not len(rows := np.flatnonzero(self._reach.outside(x, self._numeric))):
            return self._law.mixture(x)
        low, high, logarithmic = (part[self._numeric] for part in self._reach)
        low, high, far = (_scaled(each, logarithmic) for each in (low, high, x[np.ix_(rows, self._numeric)]))
        edge = np.clip(far, low, high)
        distance = (abs(far - edge) / (high - low)).max(axis=1)  # in widths of the box
        share = 0.5 / np.maximum(distance, 0.5)  # of that distance, over which the slope is taken
        probes = np.tile(x[rows], (2, 1))
        probes[:, self._numeric] = _unscaled(np.vstack([edge, edge - (far - edge) * share[:, None]]), logarithmic)
        whole = self._law.mixture(np.hstack([x.T, probes.T]).T)
        mixture = Mixture(*(part[:, : len(x)].copy() for part in whole))
        at_edge, within = np.split(whole.means[:, len(x) :], 2, axis=1)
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
    def drawn(cls, law: Law, sample: Sample, rng: np.random.Generator) -> "Tails":
        rows = slice(None, None, 1 + len(sample.y) // _MOST_RUNS)
        below, up_to = law.cdf(sample.x[rows], np.column_stack([np.nextafter(sample.y, -np.inf), sample.y])[rows]).T
        scores = scores_of(below + rng.random(len(below)) * (up_to - below))
        return cls(np.array([_noise_shape(side * scores, rng) for side in (-1, 1)]), rng.normal(0, _WARP_SHAPE_SD, 2))

    def latent(self, cuts: Array, warp: Warp, levels: Array, counts: Array) -> Array:
        """Put values of the output on the latent scale, given the runs' distinct outputs and their counts."""
        latent = _beyond_levels(cuts, warp, levels, counts) if warp.discrete else warp.latent(cuts)
        if len(levels) > 2 * _TRUSTED:
            ends = warp.latent(levels[[_TRUSTED - 1, -_TRUSTED]])
            for side, end, shape in zip((-1, 1), ends, self.warp, strict=True):
                for n in np.flatnonzero(np.isfinite(latent) & (side * latent > side * end)):
                    latent[n] = end + side * bent(abs(latent[n] - end), shape)
        return latent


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


def _beyond_levels(cuts: Array, warp: Warp, levels: Array, counts: Array) -> Array:
    """A model knows only the levels that occurred. Where the outermost is rare, and not zero, more may lie beyond."""
    latent = warp.latent(cuts)
    if len(levels) > 3:
        is_open = (counts[[0, -1]] <= max(_TRUSTED, counts.sum() / 100)) & (levels[[0, -1]] != 0)
        continued = line(cuts, (levels[1:] + levels[:-1]) / 2, warp.latent(levels[:-1]))
        latent = np.where((latent == -np.inf) & is_open[0] | (latent == np.inf) & is_open[1], continued, latent)
    return latent
