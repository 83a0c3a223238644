"""Chooses the input points at which a draw is evaluated. They are the same for every draw, so their error is too."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from scipy.special import roots_legendre

from engine.arrays import Array
from engine.inputs.joint import InputDistribution
from engine.inputs.marginals import Marginal
from engine.inputs.points import GOLDEN, lattice_points
from engine.inputs.tabulated import Levels
from engine.models.law import Law, Mixture


@cache
def _gauss(count: int) -> tuple[Array, Array]:
    levels, weights = roots_legendre(count)
    return (levels + 1) / 2, weights / 2


def quadrature(marginal: Marginal, count: int) -> tuple[Array, Array]:
    """Values of one input and their weights: a Gauss rule on its probability level, or all of a few values."""
    if isinstance(marginal, Levels):
        return marginal.support[marginal.masses > 0], marginal.masses[marginal.masses > 0]
    levels, weights = _gauss(count)
    return marginal.quick_quantile(levels), weights


class Lattice:
    """Lattice points whose best dimensions go to the inputs that come first in `order`."""

    def __init__(self, order: Array, rng: np.random.Generator) -> None:
        self._dimensions, self._seed = np.argsort(order), int(rng.integers(2**63))
        self._lattices: dict[tuple[int, int], Array] = {}

    def levels(self, count: int, inputs: Sequence[int], stream: int = 0) -> Array:
        if (count, stream) not in self._lattices:
            rng = np.random.default_rng([self._seed, count, stream])
            self._lattices[count, stream] = lattice_points(count, len(self._dimensions), rng).T[self._dimensions]
        return self._lattices[count, stream][list(inputs)].T


def holding_each(inputs: InputDistribution, nodes: Mapping[int, Array], levels: Array) -> Array:
    """Points (inputs, nodes + 1, background): each given input at each of its nodes, then the background alone."""
    background, dependent = inputs.sample(levels)[0].T, set().union(*inputs.blocks)
    ends = np.cumsum([len(values) for values in nodes.values()])
    points = np.repeat(background[:, None], ends[-1] + 1, axis=1)
    for (j, values), end in zip(nodes.items(), ends, strict=True):
        own = points[:, end - len(values) : end]
        own[j] = values[:, None]
        if j in dependent:
            own[:] = np.moveaxis(inputs.given([j], own[:, :, 0].T, levels), 2, 0)
    return points


def freeing_one(inputs: InputDistribution, j: int, x: Array, count: int) -> Array:
    """Points (inputs, rows of x, count) that differ from x only in input j, drawn given the others."""
    rows, width = x.shape
    levels = (np.arange(count) + (np.arange(1, rows + 1)[:, None] * GOLDEN) % 1) / count
    others = [other for other in range(width) if other != j]
    return np.moveaxis(inputs.given(others, x, np.broadcast_to(levels[..., None], (rows, count, width))), 2, 0)


class Draw:
    """A law ready to be integrated over its `relevant` inputs: those that it uses, and those that depend on them.

    `inputs` is their distribution, with whatever was inferred about it drawn afresh. A `place` indexes them.
    """

    def __init__(self, law: Law, inputs: InputDistribution, points: Lattice, rng: np.random.Generator) -> None:
        self.law, self._points, self.relevant = law, points, inputs.relevant(law.uses)
        self.inputs = inputs.restricted(self.relevant).vary(rng)

    def levels(self, count: int, stream: int = 0) -> Array:
        return self._points.levels(count, self.relevant, stream)

    def sample(self, count: int) -> Array:
        return self.inputs.sample(self.levels(count, stream=1))[0]

    def mixture(self, x: Array) -> Mixture:
        """Evaluate the law at points (relevant inputs, ...)."""
        return self.law.mixture(widened(x.reshape(len(x), -1), self.relevant, len(self.law.uses)))


def widened(x: Array, relevant: Sequence[int], width: int) -> Array:
    """Turn points (relevant inputs, points) into those that a law takes. It does not read the others, left unset."""
    if len(x) < width:
        x, known = np.empty((width, x.shape[1])), x
        x[list(relevant)] = known
    return x.T
