"""A posterior draw, seen as the conditional law of the output. Prediction, checks and measures use only this."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr

from engine.arrays import Array


class Mixture(NamedTuple):
    """A normal mixture at each of some input points. Each array is C-ordered float64, (components, points)."""

    weights: Array
    means: Array
    scales: Array


class Warp(Protocol):
    """A non-decreasing map from the latent scale, where the law is a normal mixture, to the output."""

    discrete: bool  # the output has point masses only
    continuous: bool  # it has none

    def output(self, latent: Array) -> Array:
        """The output for each latent value. It is flat where the output has a point mass."""

    def latent(self, y: Array) -> Array:
        """The largest latent value whose output is at most y."""

    def cell_edges(self, grid: Array) -> Array:
        """Sorted latent values near the grid that give each point mass a cell of its own and split none."""


@dataclass
class LinearWarp:
    """The warp for a continuous output that is only shifted and scaled: output = `centre` + `scale` × latent."""

    centre: float
    scale: float
    discrete: bool = False
    continuous: bool = True

    def output(self, latent: Array) -> Array:
        return self.centre + self.scale * latent

    def latent(self, y: Array) -> Array:
        return (y - self.centre) / self.scale

    def cell_edges(self, grid: Array) -> Array:
        return grid


class Law(ABC):
    """The law of the output given the inputs. Points `x` have shape (points, inputs), in the runs' own units."""

    warp: Warp
    uses: Array  # per input, whether the law depends on it

    @abstractmethod
    def mixture(self, x: Array) -> Mixture:
        """The law at each point, on the latent scale."""

    def rough(self) -> Law:
        """Give a cheaper law that differs by little, for work whose error is corrected afterwards."""
        return self

    def cdf(self, x: Array, y: Array) -> Array:
        """P(Y ≤ y | x). `y` has shape (points, values), or (values,) to ask the same at every point."""
        weights, means, scales = (part[..., None] for part in self.mixture(x))
        return (weights * ndtr((self.warp.latent(y) - means) / scales)).sum(axis=0)

    def density(self, x: Array, edges: Array) -> Array:
        """The mean density between consecutive output values, which also serves outputs with point masses."""
        return np.diff(self.cdf(x, edges)) / np.diff(edges)

    def sample(self, x: Array, rng: np.random.Generator) -> Array:
        """Simulate one output per point."""
        weights, means, scales = self.mixture(x)
        chosen = (np.cumsum(weights[:-1], axis=0) < rng.random(len(x))).sum(axis=0), np.arange(len(x))
        return self.warp.output(rng.normal(means[chosen], scales[chosen]))
