"""Measuring many draws: each one coarsely, and a few finely to learn the coarse rule's error and remove it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from engine.arrays import Array, Arrays
from engine.estimates import SetResult
from engine.inputs.joint import InputDistribution
from engine.measures.catalogue import MEASURES, Measure
from engine.measures.posterior.correction import Check, by_kind, rescaled, shifted
from engine.measures.posterior.first_order import FirstOrder
from engine.measures.posterior.grid import UNLIMITED, plausible_range
from engine.measures.posterior.nodes import Draw, Lattice, quadrature
from engine.measures.posterior.resolution import LATENT_NOISE, Sizes, coarse_sizes, fine_sizes
from engine.measures.posterior.total import information, overall_effects, total_effects
from engine.models.law import Law

OVERALL, UNCLIPPED = "overall_mi", "unclipped_first_order"
SAMPLED_POINTS = 2000
CELL_ERRORS = {key: f"{key}_cell_error" for key, measure in MEASURES.items() if measure.of_densities}
_CURVE_NODES = 24


@dataclass(frozen=True, eq=False)
class Integrator:
    inputs: InputDistribution
    measures: Sequence[Measure]
    order: Array  # the inputs, those that matter most first
    seed: int
    dominant: Sequence[int] = ()
    sets: Sequence[SetResult] = ()
    extremes: Array | None = None  # the outermost outputs, if measures in the output's units are to stay near them
    rarity: float = 1.0  # the share of the runs in which the output leaves its commonest value
    by_sampling: bool = False  # MI as in the thesis: KSG on a predictive sample
    thrift: int = 1  # divides the points of the fine rule

    @cached_property
    def _points(self) -> Lattice:
        return Lattice(self.order, np.random.default_rng(self.seed))

    @cached_property
    def _rules(self) -> list[tuple[Array, Array]]:
        return [quadrature(marginal, _CURVE_NODES) for marginal in self.inputs.marginals]

    @property
    def centres(self) -> list[Array]:
        """Each input's values along its separation curve."""
        return [values for values, _ in self._rules]

    def coarse(self, law: Law, key: Sequence[int]) -> Arrays:
        """Measure a draw on few points. `key` identifies the draw, and so its own draw of the input distribution."""
        rng = np.random.default_rng([self.seed, *key])
        draw = Draw(law.rough(), self.inputs, self._points, rng)
        measured = self._measured(draw, coarse_sizes(draw, self.dominant, self.rarity))
        if self.by_sampling:
            measured["mi"] = sampled_information(law, self.inputs, rng)
        return measured

    def fine(self, law: Law, key: Sequence[int], coarse: Arrays) -> tuple[Arrays, Arrays]:
        """Measure the same draw on fresh and many more points, with its separation curves."""
        points = Lattice(self.order, np.random.default_rng([self.seed, *key, 1]))
        draw = Draw(law, self.inputs, points, np.random.default_rng([self.seed, *key]))
        shape = len(law.uses), max(map(len, self.centres))
        curves = {measure.key: np.zeros(shape) for measure in self.measures if measure.distance}
        return self._measured(
            draw, fine_sizes(draw, self.dominant, self.rarity, coarse, self.thrift, self._limits(law)), curves
        ), curves

    def _limits(self, law: Law) -> tuple[float, float]:
        return UNLIMITED if self.extremes is None else plausible_range(self.extremes, law.warp)

    def _measured(self, draw: Draw, sizes: Sizes, curves: Arrays | None = None) -> Arrays:
        """Per measure a value for each input; the entropy; the noise's share; and the sets' information."""
        first_order = [measure for measure in self.measures if measure.distance or measure.tabulated]
        keys = [measure.key for measure in first_order] + ([UNCLIPPED, *CELL_ERRORS.values()] if curves else [])
        measured, wholes = {key: np.zeros(len(draw.law.uses)) for key in keys}, []
        limits = self._limits(draw.law)
        for places, resolution in sizes.first_order:
            first, held = FirstOrder(draw, places, resolution, limits), [draw.relevant[place] for place in places]
            wholes.append((first.entropy(), first.noise_share(), first.latent_noise()))
            for measure in first_order if draw.law.uses.any() else ():
                measured[measure.key][held] = first.values(measure)
            if curves and draw.law.uses.any():
                self._add_details(first, held[0], measured, curves)
        measured["entropy"], measured["noise_share"], measured[LATENT_NOISE] = np.mean(wholes, axis=0)
        for key, effects, nesting in (
            ("total_mi", total_effects, sizes.totals),
            (OVERALL, overall_effects, sizes.overall),
        ):
            if MEASURES[key] in self.measures:
                measured[key] = np.zeros(len(draw.law.uses))
                measured[key][draw.relevant] = effects(draw, nesting)

        @cache
        def of(*names: str) -> float:
            return information(draw, [self.inputs.names.index(name) for name in names], sizes.sets)

        measured["joint"] = np.array([of(*item.inputs, *item.given) for item in self.sets])
        measured["given"] = np.array([of(*item.given) for item in self.sets])
        return measured

    def _add_details(self, first: FirstOrder, j: int, measured: Arrays, curves: Arrays) -> None:
        """What only the fine rule gives of an input: its curves, and what clipping and the cells do to it."""
        measured[UNCLIPPED][j] = first.unclipped_first_order()[0]
        for measure in (measure for measure in self.measures if measure.of_densities):
            measured[CELL_ERRORS[measure.key]][j] = first.cell_error(measure)[0]
        own, weights = self._rules[j][1], first.rules[0][1]
        for key, rows in curves.items():
            rows[j, : len(own)] = np.interp(_middles(own), _middles(weights), first.separations(MEASURES[key])[0])

    def corrected(self, measured: Arrays, kinds: Array, checks: Sequence[Check]) -> Arrays:
        """Rescale the coarse measures of all the draws by how the finely measured ones differ from theirs."""
        rng = np.random.default_rng(self.seed)

        def correct(key: str, draws: Array, coarse: Arrays, fine: Arrays) -> Array:
            if key == "mi" and self.by_sampling:
                return draws
            if key == "entropy":
                return shifted(draws, coarse[key], fine[key], rng)
            left = fine[CELL_ERRORS[key]].mean(axis=0) if key in CELL_ERRORS else 0.0
            return rescaled(draws, coarse[key], fine[key], left, rng)

        return by_kind(correct, measured, kinds, checks)


def _middles(weights: Array) -> Array:
    return np.cumsum(weights) - weights / 2


def sampled_information(law: Law, inputs: InputDistribution, rng: np.random.Generator) -> Array:
    """Each input's MI as the thesis finds it: sample the predictive law, and apply KSG."""
    from engine.measures.ksg import ksg

    x = inputs.vary(rng).sample(rng.random((SAMPLED_POINTS, len(inputs.names))))[0]
    y = law.sample(x, rng)
    return np.array([ksg(column, y, scale="ranks", seed=rng) for column in x.T])
