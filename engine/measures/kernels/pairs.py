"""Sums and counts over all pairs of scalar values, without visiting the pairs."""

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import exact_kernel, kernel


@kernel
def concordant_products(x: Array, y: Array, y_ranks: Array, tree: Array) -> float:
    """The sum of (x_i − x_j)(y_i − y_j) over the pairs in which both rise together (Huo and Székely 2016).

    `x` ascends. `tree`, zeros of shape (runs + 1, 4), becomes a Fenwick tree of the sums of 1, x, y and xy by rank.
    """
    total = 0.0
    for i in range(len(x)):
        a, b = x[i], y[i]
        count = sum_x = sum_y = sum_xy = 0.0
        node = y_ranks[i]
        while node > 0:
            at = np.uint64(node)
            count += tree[at, 0]
            sum_x += tree[at, 1]
            sum_y += tree[at, 2]
            sum_xy += tree[at, 3]
            node &= node - 1
        total += count * a * b - a * sum_y - b * sum_x + sum_xy
        node = y_ranks[i] + 1
        while node < len(tree):
            at = np.uint64(node)
            tree[at, 0] += 1.0
            tree[at, 1] += a
            tree[at, 2] += b
            tree[at, 3] += a * b
            node += node & -node
    return total


@exact_kernel
def pairs_within(values: Array, distance: float) -> int:
    """How many pairs of the ascending values are at most `distance` apart."""
    count = low = 0
    for high in range(len(values)):
        while values[high] - values[low] > distance:
            low += 1
        count += high - low
    return count
