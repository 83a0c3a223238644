"""Measuring many draws: each one coarsely, and a few finely to learn the coarse rule's error and remove it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Array, Arrays
from engine.inputs.joint import InputDistribution
from engine.lazy import lazy
from engine.measures.catalogue import MEASURES, Measure
from engine.measures.posterior.alone import Alone, Resolution
from engine.measures.posterior.correction import rescaled, shifted
from engine.measures.posterior.draw import Draw
from engine.measures.posterior.grid import UNLIMITED, plausible_range
from engine.measures.posterior.nodes import Points, quadrature
from engine.measures.posterior.together import Nesting, information, total_effect
from engine.models.law import Law
from engine.result import SetResult

OVERALL, UNCLIPPED = "overall_mi", "unclipped_first_order"
DOMINANT = 1.3  # nats: such an input leaves so little spread that it needs more nodes and cells
SAMPLED_POINTS = 2000
QUIET = 0.03  # below this share of noise, the background must do the smoothing that noise would
_CELL_ERRORS = {key: f"{key}_cell_error" for key in ("mi", "delta", "hellinger")}  # the measures of densities
_CURVE_NODES = 24

_COARSE, _COARSE_DOMINANT = Resolution(16, 128, 63), Resolution(64, 64, 255)
_FINE, _FINE_QUIET, _FINE_DOMINANT = Resolution(32, 1024, 127), Resolution(32, 8192, 127), Resolution(128, 2048, 511)
_FINE_SINGLE = Resolution(256, 4, 767)
_OVERALL, _FINE_OVERALL = Nesting(64, 8, 63), Nesting(256, 32, 127)
_TOTALS, _FINE_TOTALS = Nesting(32, 32, 127), Nesting(128, 128, 255)
_SETS, _FINE_SETS = Nesting(128, 32, 63), Nesting(512, 256, 255)
_MORE_NODES, _MOST_POINTS, _MISSED_SHARE = (128, 256, 1024), 2**20, 0.005


@dataclass(frozen=True, eq=False)
class Gauge:
    inputs: InputDistribution
    measures: Sequence[Measure]
    order: Array  # the inputs, those that matter most first
    seed: int
    dominant: Sequence[int] = ()
    sets: Sequence[SetResult] = ()
    extremes: Array | None = None  # the outermost outputs, if measures in the output's units are to stay near them
    rarity: float = 1.0  # the share of the runs in which the output leaves its commonest value
    by_sampling: bool = False  # MI as in the thesis: KSG on a predictive sample

    @lazy
    def _points(self) -> Points:
        return Points(self.order, np.random.default_rng(self.seed))

    @lazy
    def _rules(self) -> list[tuple[Array, Array]]:
        return [quadrature(marginal, _CURVE_NODES) for marginal in self.inputs.marginals]

    @property
    def _detail(self) -> int:
        """The factor by which a rare event needs more points to be seen at all: a power of two."""
        return 2 ** int(np.clip(np.log2(0.1 / self.rarity), 0, 5))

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
        more = self._detail
        sizes = _COARSE._replace(nodes=_COARSE.nodes * min(more, 2), background=_COARSE.background * min(more, 8))
        plan = [(places, each) for places, each in ((usual, sizes), (sharp, _COARSE_DOMINANT)) if places]
        figures = self._figures(draw, plan, _TOTALS, _OVERALL._replace(outer=_OVERALL.outer * more), _SETS)
        if self.by_sampling:
            figures["mi"] = sampled_information(law, self.inputs, rng)
        return figures

    def fine(self, law: Law, key: Sequence[int], coarse: Arrays) -> tuple[Arrays, Arrays]:
        """The same draw's figures on fresh and many more points, and its separation curves."""
        points = Points(self.order, np.random.default_rng([self.seed, *key, 1]))
        draw = Draw(law, self.inputs, points, np.random.default_rng([self.seed, *key]))
        plan = [
            ([at], self._enough_nodes(draw, at, self._fine_resolution(j, draw, coarse)))
            for at, j in enumerate(draw.relevant)
        ]
        shape = len(law.uses), max(map(len, self.centres))
        curves = {measure.key: np.zeros(shape) for measure in self.measures if measure.distance}
        more = min(self._detail, 4)
        overall = _FINE_OVERALL._replace(outer=_FINE_OVERALL.outer * more, inner=_FINE_OVERALL.inner * more)
        return self._figures(draw, plan, _FINE_TOTALS, overall, _FINE_SETS, curves), curves

    def _fine_resolution(self, j: int, draw: Draw, coarse: Arrays) -> Resolution:
        if len(draw.relevant) == 1:
            return _FINE_SINGLE
        if j in self.dominant:
            return _FINE_DOMINANT
        if coarse["noise_share"] > QUIET:
            return _FINE._replace(background=_FINE.background * min(self._detail, 16))
        # The more inputs share the effect, the thinner the background lies and the smoother the true density is.
        sharing = np.count_nonzero(coarse["first_order"] > 0.01)
        return _FINE_QUIET._replace(blur=float(np.clip(0.4 * (sharing - 1) * np.exp(-coarse["mi"][j]), 0.5, 2)))

    def _enough_nodes(self, draw: Draw, place: int, sizes: Resolution) -> Resolution:
        """With more nodes if, against a small background, they show a peak, a step or a ripple that fewer miss."""
        if draw.inputs.marginals[place].discrete or any(place in block for block in draw.inputs.blocks):
            return sizes

        def share(nodes: int) -> float:
            return Alone(draw, [place], Resolution(nodes, 8, 63)).values(MEASURES["first_order"])[0]

        exact, choices = share(_MORE_NODES[-1]), [sizes.nodes, *(n for n in _MORE_NODES[:-1] if n > sizes.nodes)]
        nodes = next((n for n in choices if abs(share(n) - exact) < _MISSED_SHARE), _MORE_NODES[-1])
        return sizes._replace(nodes=nodes, background=min(sizes.background, _MOST_POINTS // nodes))

    def _figures(
        self,
        draw: Draw,
        plan: Sequence[tuple[list[int], Resolution]],
        totals: Nesting,
        overall: Nesting,
        sets: Nesting,
        curves: Arrays | None = None,
    ) -> Arrays:
        """Per measure a value for each input; the entropy; the noise's share; and the sets' information."""
        first_order = [measure for measure in self.measures if measure.distance or measure.tabulated]
        figures, wholes = {measure.key: np.zeros(len(draw.law.uses)) for measure in first_order}, []
        limits = UNLIMITED if self.extremes is None else plausible_range(self.extremes, draw.law.warp)
        if curves is not None:
            figures |= {key: np.zeros(len(draw.law.uses)) for key in (UNCLIPPED, *_CELL_ERRORS.values())}
        for places, resolution in plan:
            alone, held = Alone(draw, places, resolution, limits), [draw.relevant[place] for place in places]
            wholes.append((alone.entropy(), alone.noise_share()))
            if curves is not None and draw.law.uses.any():
                figures[UNCLIPPED][held] = alone.unclipped_first_order()
                for key, name in _CELL_ERRORS.items():
                    figures[name][held] = alone.cell_error(MEASURES[key])
            for measure in first_order if draw.law.uses.any() else ():
                figures[measure.key][held] = alone.values(measure)
                if curves and measure.distance:
                    own, weights = self._rules[held[0]][1], alone.rules[0][1]
                    curve = np.interp(_middles(own), _middles(weights), alone.separations(measure)[0])
                    curves[measure.key][held[0], : len(own)] = curve
        figures["entropy"], figures["noise_share"] = np.mean(wholes, axis=0)
        for key, sizes in ("total_mi", totals), (OVERALL, overall):
            if MEASURES[key] in self.measures:
                figures[key] = np.zeros(len(draw.law.uses))
                for place, j in enumerate(draw.relevant):
                    figures[key][j] = total_effect(draw, place, sizes, coarsely=key == OVERALL)

        @cache
        def of(*names: str) -> float:
            return information(draw, [self.inputs.names.index(name) for name in names], sets)

        figures["joint"] = np.array([of(*item.inputs, *item.given) for item in self.sets])
        figures["given"] = np.array([of(*item.given) for item in self.sets])
        return figures

    def corrected(self, figures: Arrays, coarse: Sequence[Arrays], fine: Sequence[Arrays]) -> Arrays:
        """The coarse figures of all the draws, rescaled by how the finely measured ones differ from theirs."""
        result, rng = dict(figures), np.random.default_rng(self.seed)
        for key in sorted(figures.keys() - {*(["mi"] * self.by_sampling)}):
            rough, exact = (np.array([each[key] for each in group]) for group in (coarse, fine))
            if key == "entropy":
                result[key] = shifted(figures[key], rough, exact, rng)
            else:
                left = np.mean([each[_CELL_ERRORS[key]] for each in fine], axis=0) if key in _CELL_ERRORS else 0.0
                result[key] = rescaled(figures[key], rough, exact, left, rng)
        return result


def _middles(weights: Array) -> Array:
    return np.cumsum(weights) - weights / 2


def sampled_information(law: Law, inputs: InputDistribution, rng: np.random.Generator) -> Array:
    """Each input's MI as the thesis finds it: sample the predictive law, and apply KSG."""
    from engine.measures.ksg import ksg

    x = inputs.vary(rng).sample(rng.random((SAMPLED_POINTS, len(inputs.names))))[0]
    y = law.sample(x, rng)
    return np.array([ksg(column, y, scale="ranks", seed=rng) for column in x.T])
