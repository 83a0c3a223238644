"""Each input's coordinate, and the functions of it that terms are made of."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from engine.arrays import Array
from engine.runs.table import Column

DEGREES, NODES = 14, 1025
_GRID = np.linspace(-1, 1, NODES)


class Basis(NamedTuple):
    """The functions of one input that terms are made of."""

    tables: Array  # (inputs, degrees, nodes)
    functions: Array  # per input, how many degrees or levels it has
    categorical: Array


class Axis(NamedTuple):
    """Places an input's values among the nodes, which span the runs evenly on a scale that suits them."""

    least: float = 0.0  # the least value, on a log scale
    centre: float = 0.0
    width: float = 0.0  # of the bend, on an asinh scale
    start: float = 0.0
    step: float = 1.0

    @classmethod
    def of(cls, column: Column, logarithmic: bool) -> Axis:
        if column.kind == "category":
            return cls()
        axis = cls(least=max(float(column.values.min()), 0.0) * logarithmic)
        scaled = axis.positions(column.values)
        whole, bulk, core, centre = (np.ptp(np.quantile(scaled, [tail, 1 - tail])) for tail in (0, 0.1, 0.3, 0.45))
        if 0 < 8 * bulk < whole:  # far tails would leave the bulk a handful of nodes, and the bulk may span decades too
            axis = cls(axis.least, float(np.median(scaled)), centre if 0 < 20 * core < bulk and centre else bulk)
        first, last = axis.positions(np.array([column.values.min(), column.values.max()]))
        return axis._replace(start=first, step=(last - first) / (NODES - 1) or 1.0)

    def positions(self, values: Array) -> Array:
        if self.least:
            values = np.log(np.maximum(values, 1e-3 * self.least))
        if self.width:
            values = np.arcsinh((values - self.centre) / self.width)
        return (values - self.start) / self.step


def build_basis(columns: Sequence[Column], positions: Array) -> Basis:
    tables, functions = np.zeros((len(columns), DEGREES, NODES)), np.ones(len(columns), int)
    categorical = np.array([column.kind == "category" for column in columns])
    for j, at in enumerate(positions):
        if categorical[j]:
            functions[j] = at.max() + 1 if at.max() > 1 else 1
        else:
            table = orthonormal(np.bincount(np.rint(at).astype(int), minlength=NODES) / len(at))
            tables[j, : len(table)], functions[j] = table, len(table)
    return Basis(tables, functions, categorical)


def orthonormal(masses: Array) -> Array:
    """Functions of rising degree, orthonormal over the runs.

    Degrees 1 and 2 are polynomials in the coordinate. Higher ones are polynomials in a coordinate that is squeezed
    where runs are sparse, so that they describe the bulk and stay tame in the tails.
    """
    levels = int(np.count_nonzero(masses))
    degrees = max(1, min(DEGREES, levels - 1))
    offsets = np.arange(-256, 257) / 80
    smooth = np.convolve(np.pad(masses, 256, "reflect"), np.exp(-0.5 * offsets**2), "valid")
    smooth /= smooth.sum()
    if abs(np.cumsum(smooth) - (_GRID + 1) / 2).max() < 0.1:  # evenly enough spread
        smooth = np.full(NODES, 1 / NODES)
    squeezed = np.cumsum(smooth + 0.3 / NODES)
    raw = legendre.legvander(2 * (squeezed - squeezed[0]) / np.ptp(squeezed) - 1, degrees)
    raw[:, :3] = legendre.legvander(_GRID, min(degrees, 2))
    weights = 0.999 * masses + 0.001 * smooth if levels <= DEGREES else 0.8 * masses + 0.2 * smooth
    triangle = np.linalg.qr(raw * np.sqrt(weights)[:, None], mode="r")
    return (raw @ np.linalg.inv(triangle * np.sign(np.diag(triangle))[:, None])).T[1:]
