"""The output's mean and variance at each input point."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from engine.arrays import Array
from engine.measures.posterior.grid import UNLIMITED, OutputGrid, outermost, plausible_range
from engine.measures.posterior.kernels.moments import UNLIKELY, tabulated_moments
from engine.models.law import Mixture, Warp

_NODES, _SHARES = hermegauss(9)
_STEPS, _EDGES, _BLOCK = 1024, 127, 16384


class Scale(NamedTuple):
    """The units in which moments are taken, so that no output is too large to square or too far from zero."""

    centre: float
    unit: float
    extremes: Array | None  # the outermost runs, if outputs are to stay near them

    @classmethod
    def of(cls, y: Array, clipped: bool) -> Scale:
        return cls(float(np.median(y)), float(y.max() / 2 - y.min() / 2), outermost(y) if clipped else None)

    def standard(self, y: Array, warp: Warp) -> Array:
        limits = UNLIMITED if self.extremes is None else plausible_range(self.extremes, warp)
        return np.clip((np.clip(y, *limits) - self.centre) / self.unit, -1e100, 1e100)

    def restored(self, standard: Array) -> Array:
        return self.centre + self.unit * standard


def moments(mixture: Mixture, warp: Warp, scale: Scale) -> tuple[Array, Array]:
    """Give the mean and the variance at each point, on the `scale`."""
    weights, means, scales = mixture
    if warp.discrete:
        return _of_levels(mixture, OutputGrid.spanning(mixture, warp, _EDGES), scale)
    likely, reach = weights > UNLIKELY, _NODES[-1] * scales
    low, high = (means - reach).min(where=likely, initial=np.inf), (means + reach).max(where=likely, initial=-np.inf)
    latent, step = np.linspace(low, high + 1e-9, _STEPS, retstep=True)
    table = scale.standard(warp.output(latent), warp)
    return tabulated_moments(weights, (means - low) / step, scales / step, table, _NODES, _SHARES / _SHARES.sum())


def _of_levels(mixture: Mixture, grid: OutputGrid, scale: Scale) -> tuple[Array, Array]:
    values, count = scale.standard(grid.values, grid.warp), mixture.means.shape[1]
    blocks = (grid.cells(mixture, start, min(_BLOCK, count - start), 1) for start in range(0, count, _BLOCK))
    first, second = np.vstack([cells @ np.column_stack([values, values**2]) for cells in blocks]).T
    return first, np.maximum(second - first**2, 0)
