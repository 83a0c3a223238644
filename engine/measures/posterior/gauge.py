"""Measuring many draws: each one coarsely, and a few finely to learn the coarse rule's error and remove it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Array, Arrays
from engine.inputs.joint import InputDistribution
from engine.lazy import lazy
from engine.measures.catalogue import Measure
from engine.measures.posterior.alone import Alone, Resolution
from engine.measures.posterior.draw import Draw
from engine.measures.posterior.grid import UNLIMITED
from engine.measures.posterior.nodes import Points, quadrature
from engine.measures.posterior.together import Nesting, information, total_effect
from engine.models.law import Law
from engine.result import SetResult

EFFECT = "effect"  # the total effect on coarse cells: bounded, cheap, and accurate where it is small
DOMINANT = 1.3  # nats: such an input leaves so little spread that it needs more nodes and cells
SAMPLED_POINTS = 2000
QUIET = 0.03  # below this share of noise, the background must do the smoothing that noise would
_CURVE_NODES = 24

_COARSE, _COARSE_DOMINANT = Resolution(16, 128, 63), Resolution(64, 64, 255)
_FINE, _FINE_QUIET, _FINE_DOMINANT = Resolution(32, 1024, 127), Resolution(32, 8192, 127), Resolution(128, 2048, 511)
_FINE_SINGLE = Resolution(256, 4, 767)
_EFFECT = Nesting(64, 8, 31, blur=2.0)  # or, without noise, the least trace of an effect would count
_TOTALS, _FINE_TOTALS = Nesting(32, 32, 127), Nesting(128, 128, 255)
_SETS, _FINE_SETS = Nesting(128, 32, 63), Nesting(512, 256, 255)


@dataclass(frozen=True, eq=False)
class Gauge:
    inputs: InputDistribution
    measures: Sequence[Measure]
    order: Array  # the inputs, those that matter most first
    seed: int
    dominant: Sequence[int] = ()
    sets: Sequence[SetResult] = ()
    threshold: float = np.inf
    limits: tuple[float, float] = UNLIMITED  # of the output, in the measures that depend on its units
    by_sampling: bool = False  # MI as in the thesis: KSG on a predictive sample

    @lazy
    def _points(self) -> Points:
        return Points(self.order, np.random.default_rng(self.seed))

    @lazy
    def _rules(self) -> list[tuple[Array, Array]]:
        return [quadrature(marginal, _CURVE_NODES) for marginal in self.inputs.marginals]

    @property
    def centres(self) -> list[Array]:
        """Each input's values along its separation curve."""
        return [values for values, _ in self._rules]

    def coarse(self, law: Law, key: Sequence[int]) -> Arrays:
        """`key` identifies the draw, and so its own draw of the input distribution."""
        rng = np.random.default_rng([self.seed, *key])
        draw = Draw(law, self.inputs, self._points, rng)
        sharp = [place for place, j in enumerate(draw.relevant) if j in self.dominant]
        usual = [place for place in range(len(draw.relevant)) if place not in sharp]
        plan = [(places, sizes) for places, sizes in ((usual, _COARSE), (sharp, _COARSE_DOMINANT)) if places]
        figures = self._figures(draw, plan, _TOTALS, _SETS)
        # An independent input's total effect is at least its MI, which stands in for it once that is large.
        figures[EFFECT], dependent = figures["mi"].copy(), set().union(*draw.inputs.blocks)
        for place, j in enumerate(draw.relevant):
            if place in dependent or figures["mi"][j] < 3 * self.threshold:
                figures[EFFECT][j] = total_effect(draw, place, _EFFECT)
        if self.by_sampling:
            figures["mi"] = sampled_information(law, self.inputs, rng)
        return figures

    def fine(self, law: Law, key: Sequence[int], coarse: Arrays) -> tuple[Arrays, Arrays]:
        """The same draw's figures on fresh and many more points, and its separation curves."""
        points = Points(self.order, np.random.default_rng([self.seed, *key, 1]))
        draw = Draw(law, self.inputs, points, np.random.default_rng([self.seed, *key]))
        plan = [([place], self._fine_resolution(j, draw, coarse)) for place, j in enumerate(draw.relevant)]
        shape = len(law.uses), max(map(len, self.centres))
        curves = {measure.key: np.zeros(shape) for measure in self.measures if measure.distance}
        return self._figures(draw, plan, _FINE_TOTALS, _FINE_SETS, curves), curves

    def _fine_resolution(self, j: int, draw: Draw, coarse: Arrays) -> Resolution:
        if len(draw.relevant) == 1:
            return _FINE_SINGLE
        if j in self.dominant:
            return _FINE_DOMINANT
        if coarse["noise_share"] > QUIET:
            return _FINE
        # The more inputs share the effect, the thinner the background lies and the smoother the true density is.
        sharing = np.count_nonzero(coarse["first_order"] > 0.01)
        return _FINE_QUIET._replace(blur=float(np.clip(0.4 * (sharing - 1) * np.exp(-coarse["mi"][j]), 0.5, 2)))

    def _figures(
        self,
        draw: Draw,
        plan: Sequence[tuple[list[int], Resolution]],
        totals: Nesting,
        sets: Nesting,
        curves: Arrays | None = None,
    ) -> Arrays:
        """Per measure a value for each input; the entropy; the noise's share; and the sets' information."""
        first_order = [measure for measure in self.measures if measure.distance or measure.tabulated]
        figures, wholes = {measure.key: np.zeros(len(draw.law.uses)) for measure in first_order}, []
        for places, resolution in plan:
            alone, held = Alone(draw, places, resolution, self.limits), [draw.relevant[place] for place in places]
            wholes.append((alone.entropy(), alone.noise_share()))
            for measure in first_order if draw.law.uses.any() else ():
                figures[measure.key][held] = alone.values(measure)
                if curves and measure.distance:
                    own, weights = self._rules[held[0]][1], alone.rules[0][1]
                    curve = np.interp(_middles(own), _middles(weights), alone.separations(measure)[0])
                    curves[measure.key][held[0], : len(own)] = curve
        figures["entropy"], figures["noise_share"] = np.mean(wholes, axis=0)
        if any(measure.key == "total_mi" for measure in self.measures):
            figures["total_mi"] = np.zeros(len(draw.law.uses))
            figures["total_mi"][draw.relevant] = [total_effect(draw, at, totals) for at in range(len(draw.relevant))]

        @cache
        def of(*names: str) -> float:
            return information(draw, [self.inputs.names.index(name) for name in names], sets)

        figures["joint"] = np.array([of(*item.inputs, *item.given) for item in self.sets])
        figures["given"] = np.array([of(*item.given) for item in self.sets])
        return figures

    def corrected(self, figures: Arrays, coarse: Sequence[Arrays], fine: Sequence[Arrays]) -> Arrays:
        """The coarse figures of all the draws, rescaled by how the finely measured ones differ from theirs."""
        result = dict(figures)
        for key in figures.keys() - {EFFECT, *(["mi"] * self.by_sampling)}:
            rough, exact = (np.mean([each[key] for each in group], axis=0) for group in (coarse, fine))
            if key == "entropy":
                result[key] = figures[key] + exact - rough
            else:  # where the finely measured draws hardly use an input, they say nothing about the others
                telling = rough > 0.01 * figures[key].max(axis=(0, 1))
                result[key] = figures[key] * np.divide(exact, rough, out=np.ones(np.shape(rough)), where=telling)
        return result


def _middles(weights: Array) -> Array:
    return np.cumsum(weights) - weights / 2


def sampled_information(law: Law, inputs: InputDistribution, rng: np.random.Generator) -> Array:
    """Each input's MI as the thesis finds it: sample the predictive law, and apply KSG."""
    from engine.measures.ksg import ksg

    x = inputs.vary(rng).sample(rng.random((SAMPLED_POINTS, len(inputs.names))))[0]
    y = law.sample(x, rng)
    return np.array([ksg(column, y, scale="ranks", seed=rng) for column in x.T])
