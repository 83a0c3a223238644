"""Classes of each input, in which an event's chance is averaged."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.inputs.joint import InputDistribution
from engine.inputs.tabulated import Levels


class Classes(NamedTuple):
    edges: Array  # (inputs, most classes − 1), padded with infinity
    centres: list[Array]

    @classmethod
    def of(cls, x: Array, inputs: InputDistribution, count: int) -> Classes:
        """Give each class as many of the points. Points that are aimed at an event make them narrow where it is."""
        discrete = [
            np.sort(law.support[law.masses > 0]) if isinstance(law, Levels) else None for law in inputs.marginals
        ]
        edges, centres = zip(*(_classes(*each, count) for each in zip(x.T, discrete, strict=True)), strict=True)
        padded = np.full((len(edges), max(map(len, edges))), np.inf)
        for row, own in zip(padded, edges, strict=True):
            row[: len(own)] = own
        return cls(padded, list(centres))


def _classes(values: Array, levels: Array | None, count: int) -> tuple[Array, Array]:
    if levels is not None:
        return (levels[1:] + levels[:-1]) / 2, levels
    ordered = np.sort(values)
    edges = np.unique(ordered[np.arange(1, count) * len(values) // count])
    ends = np.concatenate([[0], np.searchsorted(ordered, edges := edges[edges < ordered[-1]], "right"), [len(values)]])
    return edges, ordered[(ends[1:] + ends[:-1] - 1) // 2]
