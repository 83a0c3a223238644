"""Pairs of runs that differ in one input only."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.designs.labels import group_count, links_within, matching


class Steps(NamedTuple):
    rows: Array  # (2, steps)
    inputs: Array  # the one that changes in each step

    def where(self, kept: Array) -> Steps:
        return Steps(self.rows[:, kept], self.inputs[kept])


def hashed(codes: Sequence[Array]) -> list[Array]:
    """Each input's labels as random words. Rows that agree on some inputs have the same sum of those inputs' words."""
    rng = np.random.default_rng(0)
    return [rng.integers(2**64, size=group_count(labels), dtype=np.uint64)[labels] for labels in codes]


def find_steps(codes: Sequence[Array]) -> Steps:
    """Find the steps among distinct points, given each input's labels. Several points on one line are chained."""
    words = hashed(codes)
    whole = np.sum(words, axis=0)
    rests = (whole - word for word in words)
    links = [links_within(rest) if (np.diff(np.sort(rest)) == 0).any() else np.zeros((2, 0), int) for rest in rests]
    return Steps(np.hstack(links), np.repeat(np.arange(len(links)), [each.shape[1] for each in links]))


def steps_by_chance(codes: Sequence[Array]) -> float:
    """How many steps as many independent points, with the same values of each input, would hold."""
    chances, points = np.maximum([matching(labels) for labels in codes], 1e-300), len(codes[0])
    logs = np.log(chances)
    return points * (points - 1) / 2 * float(np.exp(logs.sum() - logs) @ (1 - chances))
