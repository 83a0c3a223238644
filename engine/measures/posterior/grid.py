"""Cutting a draw's output axis into cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from engine.arrays import Array
from engine.measures.posterior.kernels.cells import pooled_cells
from engine.measures.separation import ClassTable
from engine.models.law import Mixture, Warp

UNLIMITED = (-np.inf, np.inf)
_REACH = 6  # times the outermost runs' mean excess
_EVEN = 0.7  # of the edges that equal probabilities would give a stretch: the least that it gets
LEAST_BLUR = 0.5  # cells
_PROBES = 512
_PICKS, _PLACES = np.random.default_rng(0).random((2, _PROBES))
_SCORES = ndtri((np.argsort(_PLACES) + 0.5) / _PROBES)
_RANKS = np.array([0, 4, *range(16, 500, 20), 508, 511])
_SHARES = np.concatenate([[1], np.diff(_RANKS), [1]])


def outermost(y: Array) -> Array:
    """The lowest and the highest few outputs, each from the outside in: shape (2, few)."""
    ordered = np.sort(y)
    return np.array([ordered[:11], ordered[:-12:-1]])


def plausible_range(extremes: Array, warp: Warp) -> tuple[float, float]:
    """How far beyond the `outermost` runs further ones could well lie, judged on the scale where the law is normal.

    Where a model fits a corner badly, it may put a little probability much further out, and swamp the variance.
    """
    latent = warp.latent(extremes)
    known = np.isfinite(latent).all(axis=1) & (latent[:, 0] != latent[:, -1]) & (not warp.discrete)
    latent = np.where(known[:, None], latent, 0)
    low, high = np.where(known, warp.output(latent[:, 0] + _REACH * (latent.mean(axis=1) - latent[:, -1])), UNLIMITED)
    return low, high


@dataclass(frozen=True, eq=False)
class OutputGrid:
    """Cell edges on the latent scale. The first and last cells are unbounded."""

    edges: Array
    warp: Warp
    limits: tuple[float, float] = UNLIMITED  # of the cells' output values

    @classmethod
    def spanning(cls, mixture: Mixture, warp: Warp, count: int, limits: tuple[float, float] = UNLIMITED) -> OutputGrid:
        """Edges spaced as one over the root of the density, which serves both the bulk and the tails.

        A narrow peak beside a wide one would get too few, and gets more.
        """
        weights, means, scales = mixture
        points = (_PLACES * weights.shape[1]).astype(int)
        chosen = (np.cumsum(weights[:-1, points], axis=0) < _PICKS).sum(axis=0), points
        knots = np.sort(means[chosen] + scales[chosen] * _SCORES)[_RANKS]
        likely = weights > 0.05
        low, high = np.where(likely, means - 3 * scales, knots[0]), np.where(likely, means + 3 * scales, knots[-1])
        knots = np.concatenate([[min(low.min(), knots[0])], knots, [max(high.max(), knots[-1])]])
        effort = np.sqrt((knots[1:] - knots[:-1]) * _SHARES)
        ends = np.concatenate([[0], np.cumsum(np.maximum(effort, _EVEN * _SHARES * (effort.sum() or 1) / _PROBES))])
        return cls(warp.cell_edges(np.interp(np.linspace(0, ends[-1], count), ends, knots)), warp, limits)

    @cached_property
    def _closed(self) -> Array:
        steps = np.diff(self.edges)[[0, -1]] if self.warp.continuous else (1e-6, 1e-6)
        return np.concatenate([[self.edges[0] - steps[0]], self.edges, [self.edges[-1] + steps[1]]])

    @cached_property
    def values(self) -> Array:
        """The output in the middle of each cell."""
        return np.clip(self.warp.output((self._closed[1:] + self._closed[:-1]) / 2), *self.limits)

    @cached_property
    def _width(self) -> float:
        """The width of the cells in the bulk."""
        return np.sort(np.diff(self.edges))[len(self.edges) // 4] if len(self.edges) > 1 else 1.0

    def blurred(self, mixture: Mixture) -> Mixture:
        """Widen every component to at least half a cell, so that a small shift moves a little probability."""
        if not self.warp.continuous:
            return mixture
        return mixture._replace(scales=np.maximum(mixture.scales, LEAST_BLUR * self._width))

    def noise(self, mixture: Mixture) -> float:
        """Give the components' typical width, in cells."""
        weights, _, scales = (part[:, :: 1 + part.shape[1] // 200] for part in mixture)
        return float(np.exp(np.sum(weights * np.log(scales)) / weights.sum()) / (self._width or 1.0))

    def smoothed(self, cells: Array, spread: float) -> Array:
        """Spread probability over some cells, so that a finite background gives a smooth density. Point masses stay."""
        places, (low, high) = np.arange(len(self.values)), (self._closed[:-1], self._closed[1:])
        is_free = self.warp.output(0.75 * low + 0.25 * high) < self.warp.output(0.25 * low + 0.75 * high)
        shares = np.exp(-0.5 * np.minimum(((places[:, None] - places) / spread) ** 2, 50))
        shares = np.where(np.outer(is_free, is_free), shares, np.eye(len(places)))
        return cells @ (shares / shares.sum(axis=1, keepdims=True)).astype(cells.dtype)

    def cells(self, mixture: Mixture, first: int, pools: int, size: int) -> Array:
        return pooled_cells(*mixture, self.edges, first, pools, size)

    def table(self, weights: Array, cells: Array) -> ClassTable:
        marginal = (weights[..., None, :].astype(cells.dtype) @ cells)[..., 0, :]
        marginal = marginal / marginal.sum(axis=-1, keepdims=True, dtype=float)
        centre = self.values[len(self.values) // 2]  # sums are taken about it, in case the output is far from zero
        offsets = self.values - centre
        variance = np.maximum(marginal @ offsets**2 - (marginal @ offsets) ** 2, np.finfo(float).tiny)
        return ClassTable(weights, cells, np.append(np.diff(self.values), 0), cells @ offsets + centre, variance)

    def entropy(self, marginal: Array) -> float:
        """Shannon's for a discrete output, differential for a continuous one, and undefined for a blend."""
        if not (self.warp.discrete or self.warp.continuous):
            return np.nan
        widths = 1.0 if self.warp.discrete else np.maximum(np.diff(self.warp.output(self._closed)), 1e-300)
        return -float(marginal @ (np.log(marginal.astype(float) + 1e-300) - np.log(widths)))
