"""Probabilities of output cells under normal mixtures."""

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel
from engine.numerics.elementary import normal_cdf32

_LANES = 32  # the edges are padded to whole vectors
_NEGLIGIBLE = 2e-5


@kernel
def pooled_cells(weights: Array, means: Array, scales: Array, edges: Array, first: int, pools: int, size: int) -> Array:
    """Cell probabilities (pools, edges + 1), each pool averaging `size` consecutive points from `first` on."""
    count = len(edges)
    padded = np.zeros(-(-count // _LANES) * _LANES, np.float32)
    below, cells = np.empty(len(padded), np.float32), np.empty((pools, count + 1), np.float32)
    for g in range(count):
        padded[g] = edges[g]
    for pool in range(pools):
        total = np.float32(0)
        for g in range(len(below)):
            below[g] = 0
        for k in range(len(weights)):
            for i in range(first + pool * size, first + (pool + 1) * size):
                if weights[k, i] > _NEGLIGIBLE:
                    weight, mean = np.float32(weights[k, i]), np.float32(means[k, i])
                    precision = np.float32(1) / np.float32(scales[k, i])
                    total += weight
                    for g in range(len(padded)):
                        below[g] += weight * normal_cdf32((padded[g] - mean) * precision)
        cells[pool, 0] = below[0] / total
        for g in range(1, count):
            cells[pool, g] = max(below[g] - below[g - 1], np.float32(0)) / total
        cells[pool, count] = max(total - below[count - 1], np.float32(0)) / total
    return cells
