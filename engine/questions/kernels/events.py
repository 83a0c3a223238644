"""Chances of events under normal mixtures, and their sums over classes of the inputs."""

import math

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel, step

TAIL_START = 1.0  # the normal score beyond which a tail can be heavier or lighter
_FAR = 30.0


@kernel
def bent(excess: float, shape: float) -> float:
    """Shorten an excess if the tail's `shape` is positive, which makes it heavier, and else lengthen it."""
    if abs(shape) < 1e-9:
        return excess
    return math.log1p(shape * excess) / shape if shape > 0 else math.expm1(min(-shape * excess, _FAR)) / -shape


@step
def _beyond(score: float, shape: float) -> float:
    """The chance of exceeding a score of at least 0."""
    if score > TAIL_START:
        score = TAIL_START + bent(score - TAIL_START, shape)
    return 0.5 * math.erfc(score * 0.5**0.5) if score < _FAR else 0.0


@kernel
def event_chances(weights: Array, means: Array, scales: Array, cuts: Array, first: bool, shapes: Array) -> Array:
    """Sum every other stretch between the `cuts`, the `first` among them or not. `shapes` are the two tails'.

    The stretch that holds a component's mean counts as 1, and tails are added or taken away: small chances stay exact.
    """
    chances = np.zeros(means.shape[1])
    for k in range(len(weights)):
        for i in range(len(chances)):
            inside, holds_mean, total = first, first, 0.0
            for cut in cuts:
                score = (cut - means[k, i]) / scales[k, i]
                tail = _beyond(abs(score), shapes[1] if score >= 0 else shapes[0])
                total += tail if inside == (score < 0) else -tail
                inside = not inside
                holds_mean = inside if score < 0 else holds_mean
            chances[i] += weights[k, i] * min(max(total + holds_mean, 0.0), 1.0)
    return chances


@kernel
def class_sums(x: Array, edges: Array, weights: Array, values: Array) -> Array:
    """Sum the weights, and the weighted values, in each half of the points: shape (2, 2 halves, inputs, classes).

    `x` has shape (inputs, points), and `edges` (inputs, classes − 1).
    """
    sums, classes = np.zeros((2, 2, len(x), edges.shape[1] + 1)), np.empty(len(weights), np.int64)
    for j in range(len(x)):
        row = x[j]
        for i in range(len(row)):
            classes[i] = 0
        for edge in edges[j]:
            for i in range(len(row)):
                classes[i] += row[i] > edge
        for i in range(len(row)):
            half = int(2 * i >= len(row))
            sums[0, half, j, classes[i]] += weights[i]
            sums[1, half, j, classes[i]] += weights[i] * values[i]
    return sums
