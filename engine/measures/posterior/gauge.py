"""Measuring many draws: each one coarsely, and a few finely to learn the coarse rule's error and remove it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from engine.arrays import Array, Arrays
from engine.inputs.joint import InputDistribution
from engine.measures.catalogue import Measure
from engine.measures.posterior.integration import EFFECT, Integration
from engine.measures.posterior.nodes import Points, Resolution, quadrature
from engine.models.law import Law
from engine.result import SetResult

SAMPLED_POINTS = 2000
_COARSE = Resolution(nodes=16, background=128, cells=63, outer=32, inner=32)
_FINE = Resolution(nodes=40, background=1024, cells=127, outer=128, inner=128)
_SHARP = Resolution(nodes=192, background=256, cells=511, outer=128, inner=128)  # for one input that says nearly all


@dataclass(frozen=True, eq=False)
class Gauge:
    inputs: InputDistribution
    measures: Sequence[Measure]
    sets: Sequence[SetResult]
    order: Array  # the inputs, those that matter most first
    runs: int
    seed: int
    by_sampling: bool = False  # MI as in the thesis: KSG on a predictive sample

    @cached_property
    def _points(self) -> Points:
        return Points(self.order, np.random.default_rng(self.seed))

    def coarse(self, law: Law, key: Sequence[int]) -> Arrays:
        """`key` identifies the draw, and so its own draw of the input distribution."""
        resolution = replace(_COARSE, background=_COARSE.background * (1 + (self.runs > 3000)))
        integration = Integration(law, self.inputs, self._points, resolution, np.random.default_rng([self.seed, *key]))
        figures = self._figures(integration)
        if self.by_sampling:
            figures["mi"] = sampled_information(law, self.inputs, np.random.default_rng([self.seed, *key]))
        return figures

    def fine(self, law: Law, key: Sequence[int], coarse: Arrays) -> tuple[Arrays, Arrays]:
        """The same draw's figures on fresh and many more points, and its separation curves."""
        points = Points(self.order, np.random.default_rng([self.seed, *key, 1]))
        resolution = _SHARP if coarse["mi"].max() > 1.3 else _FINE
        integration = Integration(law, self.inputs, points, resolution, np.random.default_rng([self.seed, *key]))
        curves = {}
        for measure in self.measures:
            if measure.distance:
                distances = integration.separations(measure)
                curves[measure.key] = np.zeros((len(law.uses), max(map(len, self.centres))))
                for j, (_, weights), row in zip(integration.relevant, integration.rules, distances, strict=True):
                    own = self._rules[j][1]
                    curves[measure.key][j, : len(own)] = np.interp(
                        _middles(own), _middles(weights), row[: len(weights)]
                    )
        return self._figures(integration), curves

    @cached_property
    def _rules(self) -> list[tuple[Array, Array]]:
        return [quadrature(marginal, 24) for marginal in self.inputs.marginals]

    @property
    def centres(self) -> list[Array]:
        """Each input's values along its separation curve."""
        return [values for values, _ in self._rules]

    def _figures(self, integration: Integration) -> Arrays:
        @cache
        def information(*names: str) -> float:
            return integration.information([self.inputs.names.index(name) for name in names])

        figures = integration.figures(self.measures)
        # A set's MI, and the part that is not its own; each is corrected apart, since they err differently.
        figures["joint"] = np.array([information(*item.inputs, *item.given) for item in self.sets])
        figures["given"] = np.array([information(*item.given) for item in self.sets])
        return figures

    def corrected(self, figures: Arrays, coarse: Sequence[Arrays], fine: Sequence[Arrays]) -> Arrays:
        """The coarse figures of all the draws, rescaled by how the finely measured ones differ from theirs."""
        result = dict(figures)
        for key in figures.keys() - {EFFECT, *(["mi"] * self.by_sampling)}:
            rough, exact = (np.mean([each[key] for each in group], axis=0) for group in (coarse, fine))
            if key == "entropy":
                result[key] = figures[key] + exact - rough
            else:
                ratio = np.divide(exact, rough, out=np.ones(rough.shape), where=rough > 0)
                result[key] = figures[key] * np.where(rough > 0.01 * figures[key].max(axis=(0, 1)), ratio, 1)
        return result


def _middles(weights: Array) -> Array:
    return np.cumsum(weights) - weights / 2


def sampled_information(law: Law, inputs: InputDistribution, rng: np.random.Generator) -> Array:
    """Each input's MI as the thesis finds it: sample the predictive law, and apply KSG."""
    from engine.measures.ksg import ksg

    x = inputs.vary(rng).sample(rng.random((SAMPLED_POINTS, len(inputs.names))))[0]
    y = law.sample(x, rng)
    return np.array([ksg(column, y, scale="ranks", seed=rng) for column in x.T])
