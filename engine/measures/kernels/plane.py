"""Neighbour searches for two scalar variables, in the maximum norm.

The plane is cut into vertical strips of equal count, each sorted by y. Points are visited in order of y, so one
cursor per strip always marks the place from which to search up and down.
"""

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import exact_kernel


@exact_kernel
def kth_distances(x: Array, y: Array, strip_of: Array, edges: Array, k: int, strips: Array, radii: Array) -> None:
    """Fill `radii` with each point's distance to its k-th nearest other point.

    `y` ascends. `edges` holds each strip's least and greatest x. `strips` has shape (strips, width + 2, 2) and
    comes filled with infinity, which ends every scan.
    """
    cursors = np.empty(len(strips), np.int64)
    nearest = np.empty(k)
    cursors[:] = 1
    for i in range(len(x)):
        own = strip_of[i]
        strips[own, cursors[own], 0], strips[own, cursors[own], 1] = x[i], y[i]
        cursors[own] += 1
    cursors[:] = 0
    for i in range(len(x)):
        own = strip_of[i]
        nearest[:] = np.inf
        _scan(strips, own, cursors[own], cursors[own] + 2, x[i], y[i], nearest)
        cursors[own] += 1
        strip = own - 1
        while strip >= 0 and x[i] - edges[strip, 1] < nearest[k - 1]:
            _scan(strips, strip, cursors[strip], cursors[strip] + 1, x[i], y[i], nearest)
            strip -= 1
        strip = own + 1
        while strip < len(strips) and edges[strip, 0] - x[i] < nearest[k - 1]:
            _scan(strips, strip, cursors[strip], cursors[strip] + 1, x[i], y[i], nearest)
            strip += 1
        radii[i] = nearest[k - 1]


@exact_kernel
def _scan(strips: Array, strip: int, below: int, above: int, x: float, y: float, nearest: Array) -> None:
    """Walk one strip downwards and upwards, merging its points into the ascending distances `nearest`."""
    last = len(nearest) - 1
    while True:
        down, up = abs(strips[strip, below, 1] - y), abs(strips[strip, above, 1] - y)
        gap = min(down, up)
        if gap >= nearest[last]:
            return
        downwards = down < up
        distance = max(gap, abs(strips[strip, below if downwards else above, 0] - x))
        below -= downwards
        above += 1 - downwards
        for j in range(last, 0, -1):
            nearest[j] = max(nearest[j - 1], min(nearest[j], distance))
        nearest[0] = min(nearest[0], distance)


@exact_kernel
def count_within(values: Array, radii: Array, low: Array, high: Array) -> None:
    """Move `low` and `high` from each point's index to the outermost of the ascending values within its radius.

    All the bisections advance together, so that none waits for its own last load.
    """
    last = len(values) - 1
    step = 1
    while 2 * step <= last:
        step *= 2
    while step:
        for i in range(last + 1):
            left, right = max(low[i] - step, 0), min(high[i] + step, last)
            low[i] += (left - low[i]) * (values[i] - values[np.uint64(left)] < radii[i])
            high[i] += (right - high[i]) * (values[np.uint64(right)] - values[i] < radii[i])
        step //= 2
