"""Reads a draw of the Gaussian process as a conditional law, by its dictionary alone."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from engine.arrays import Array, Arrays
from engine.models.expansion.basis import Axis, Basis
from engine.models.expansion.dictionary import read_axes, read_basis, read_warp
from engine.models.gp.bending import BentWarp, integrate
from engine.models.gp.kernels.series import evaluate
from engine.models.law import Law, Mixture, Warp


class ProcessLaw(Law):
    def __init__(self, draw: Arrays, axes: Sequence[Axis], basis: Basis, warp: Warp, version: int = 0) -> None:
        self._draw, self._axes, self._basis, self.warp, self._ridges = draw, axes, basis, warp, draw["ridges"]
        count, self._shift, self._noise = (draw[name][version] for name in ("counts", "shifts", "noises"))
        orders, inputs = draw["orders"][:count].astype(int), self._ridges.shape[1] - 1
        rows, factors = np.unique(draw["factors"][: orders.sum()], return_inverse=True)
        functions = (draw[name][rows].astype(int) for name in ("axes", "functions"))
        self._series = *functions, orders, factors, draw["coefficients"][:count]
        used = np.isin(np.arange(inputs + len(self._ridges)), self._series[0])
        self.uses = used[:inputs] | self._ridges[used[inputs:], :-1].any(axis=0)

    def rough(self) -> ProcessLaw:
        return ProcessLaw(self._draw, self._axes, self._basis, self.warp, version=1)

    def mixture(self, x: Array) -> Mixture:
        positions, inputs = np.zeros((len(self.uses) + len(self._ridges), len(x))), len(self.uses)
        for j in np.flatnonzero(self.uses).tolist():
            positions[j] = self._axes[j].positions(x[:, j])
        positions[inputs:] = self._ridges[:, :-1] @ positions[:inputs] + self._ridges[:, -1:]
        means = evaluate(self._basis, positions, *self._series)[None] + self._shift
        return Mixture(np.ones_like(means), means, np.full_like(means, self._noise))


def reader(dictionary: Arrays) -> Callable[[Arrays], ProcessLaw]:
    axes, basis, base = read_axes(dictionary), read_basis(dictionary), cache(partial(read_warp, dictionary))

    def read(draw: Arrays) -> ProcessLaw:
        values = integrate(np.exp(draw["bends"] @ dictionary["waves"]), dictionary["grid"])
        return ProcessLaw(draw, axes, basis, BentWarp(base(int(draw["warp"])), dictionary["grid"], values))

    return read
