"""The input points at which a draw is evaluated. They are the same for every draw, so their error is too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Array
from engine.inputs.joint import InputDistribution
from engine.inputs.marginals import Marginal
from engine.inputs.points import lattice_points
from engine.inputs.tabulated import Levels


@dataclass(frozen=True)
class Resolution:
    nodes: int  # values of the input that is held
    background: int  # points of the other inputs, at each of them
    cells: int
    outer: int  # for total effects: points of the other inputs,
    inner: int  # and values of the free input at each


@cache
def _gauss(count: int) -> tuple[Array, Array]:
    levels, weights = np.polynomial.legendre.leggauss(count)
    return (levels + 1) / 2, weights / 2


def quadrature(marginal: Marginal, count: int) -> tuple[Array, Array]:
    """Values of one input and their weights: a Gauss rule on its probability level, or all of a few values."""
    if isinstance(marginal, Levels):
        return marginal.support[marginal.masses > 0], marginal.masses[marginal.masses > 0]
    levels, weights = _gauss(count)
    return marginal.quantile(levels), weights


class Points:
    """Lattice points whose best dimensions go to the inputs that come first in `order`."""

    def __init__(self, order: Array, rng: np.random.Generator) -> None:
        self._dimensions, self._seed = np.argsort(order), rng.integers(2**63)
        self._lattices: dict[tuple[int, int], Array] = {}

    def levels(self, count: int, inputs: Sequence[int], stream: int = 0) -> Array:
        if (count, stream) not in self._lattices:
            rng = np.random.default_rng([self._seed, count, stream])
            self._lattices[count, stream] = lattice_points(count, len(self._dimensions), rng).T[self._dimensions]
        return self._lattices[count, stream][list(inputs)].T


def holding_one(inputs: InputDistribution, j: int, values: Array, levels: Array) -> Array:
    """Points (values, background, inputs) with input j at each value and the others drawn given it."""
    held = np.zeros((len(values), len(inputs.names)))
    held[:, j] = values
    return inputs.given([j], held, levels)


def freeing_one(inputs: InputDistribution, j: int, x: Array, count: int) -> Array:
    """Points (rows of x, count, inputs) that differ from x only in input j, drawn given the others."""
    rows, width = x.shape
    levels = (np.arange(count) + (np.arange(1, rows + 1)[:, None] * 0.6180339887) % 1) / count
    return inputs.given(np.delete(np.arange(width), j), x, np.broadcast_to(levels[..., None], (rows, count, width)))
