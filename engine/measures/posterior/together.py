"""What inputs tell in company, in one draw: total effects, and the information of a set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.inputs.law import scores_of
from engine.measures.posterior.draw import Draw
from engine.measures.posterior.grid import Grid
from engine.measures.posterior.nodes import freeing_one
from engine.measures.separation import ClassTable, kullback_leibler
from engine.measures.threshold import RESOLUTION

_MARGINAL_POINTS = 1024
_READINGS = np.arange(-16, 16) * RESOLUTION


class Nesting(NamedTuple):
    outer: int  # points of the inputs that are known
    inner: int  # points of the rest, at each of them
    edges: int


def total_effect(draw: Draw, place: int, sizes: Nesting, coarsely: bool = False) -> float:
    """I(Y; one input | the others), which cannot exceed the logarithm of the inner points or of the cells.

    Read `coarsely`, the output gives the overall effect.
    """
    if not draw.law.uses[draw.relevant[place]]:
        return 0.0
    outer, inner, edges = sizes
    mixture = draw.mixture(freeing_one(draw.inputs, place, draw.sample(outer), inner))
    grid = Grid.spanning(mixture, draw.law.warp, edges)
    cells = grid.cells(grid.blurred(mixture, 0.6 * coarsely), 0, outer * inner, 1)
    if coarsely:
        count = max(outer * inner, _MARGINAL_POINTS)  # so few outer points would make the ranks lumpy
        whole = grid.blurred(draw.mixture(draw.sample(count).T))
        cells = cells @ _readings(grid.cells(whole, 0, 1, count)[0].astype(float))
    weights, empty = np.full(inner, 1 / inner), np.empty(0)
    table = ClassTable(weights, cells.reshape(outer, inner, -1), spans=empty, means=empty, variance=np.nan)
    return max(float(kullback_leibler(table).mean()), 0.0)


def _readings(shares: Array) -> Array:
    """For each cell, the chances of what is read: its normal score, with noise."""
    scores = scores_of(np.cumsum(shares) - shares / 2).clip(_READINGS[0], _READINGS[-1])
    chances = np.exp(-0.5 * np.minimum(((_READINGS - scores[:, None]) / RESOLUTION) ** 2, 50))
    return (chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)


def information(draw: Draw, members: Sequence[int], sizes: Nesting) -> float:
    """I(Y; the members together)."""
    held = [place for place, j in enumerate(draw.relevant) if j in members]
    if not held:
        return 0.0
    levels = draw.levels(sizes.inner)[: 1 if len(held) == len(draw.relevant) else None]
    mixture = draw.mixture(np.moveaxis(draw.inputs.given(held, draw.sample(sizes.outer), levels), 2, 0))
    grid = Grid.spanning(mixture, draw.law.warp, sizes.edges)
    cells = grid.cells(grid.blurred(mixture), 0, sizes.outer, len(levels))
    table = grid.table(np.full(sizes.outer, 1 / sizes.outer), cells)
    return float(table.average(kullback_leibler(table)))
