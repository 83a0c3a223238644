"""Means and variances of a tabulated function under normal mixtures."""

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel

UNLIKELY = 1e-6  # a component with less weight is passed over


@kernel
def tabulated_moments(
    weights: Array, means: Array, scales: Array, table: Array, nodes: Array, shares: Array
) -> tuple[Array, Array]:
    """Integrate by a rule of standard normal `nodes`. Means and scales are in steps of the table, flat at its ends."""
    first, second, top = np.zeros(means.shape[1]), np.zeros(means.shape[1]), len(table) - 1.000001
    for k in range(len(weights)):
        for i in range(len(first)):
            for n in range(len(nodes) if weights[k, i] > UNLIKELY else 0):
                position = means[k, i] + scales[k, i] * nodes[n]
                position = min(position if position > 0.0 else 0.0, top)
                node = np.uint32(np.int32(position))
                value = table[node] + (position - node) * (table[node + np.uint32(1)] - table[node])
                first[i] += weights[k, i] * shares[n] * value
                second[i] += weights[k, i] * shares[n] * value * value
    for i in range(len(first)):
        second[i] = max(second[i] - first[i] * first[i], 0.0)
    return first, second
