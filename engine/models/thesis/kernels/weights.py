"""The factors of the stick-breaking weights W_h(x) = V_h K_h(x) R_{h-1}(x), over a range of runs.

`max(start, 0)` tells the compiler that no index wraps around, which lets it vectorise the loop.
"""

import math

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import exact_kernel, kernel

_CHUNK = 256  # factors multiplied before one logarithm is taken


@kernel
def squared_distances(places: Array, knots: Array, h: int, start: int, stop: int, out: Array) -> None:
    """Set out[i] to ‖x_i − Γ_h‖²."""
    for i in range(max(start, 0), stop):
        out[i] = 0.0
    for k in range(knots.shape[1]):
        centre = knots[h, k]
        for i in range(max(start, 0), stop):
            out[i] += (places[k, i] - centre) ** 2


@kernel
def total(values: Array, start: int, stop: int) -> float:
    result = 0.0
    for i in range(max(start, 0), stop):
        result += values[i]
    return result


@exact_kernel
def decay(distances: Array, psi: float, start: int, stop: int, out: Array) -> None:
    """Set out[i] to K = exp(−ψ distances[i]). Unlike the C library's exp, this one is vectorised."""
    for i in range(max(start, 0), stop):
        power = max(-psi * distances[i] * 1.4426950408889634, -1000.0)  # of 2
        shifted = power + 6755399441055744.0  # 1.5 · 2⁵² leaves the nearest integer in the low bits
        r = (power - (shifted - 6755399441055744.0)) * 0.6931471805599453
        r2 = r * r
        even = 30240.0 + r2 * (3360.0 + r2 * 30.0)
        odd = r * (15120.0 + r2 * (420.0 + r2))
        scale = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
        out[i] = scale * ((even + odd) / (even - odd))  # Padé approximant of exp(r), good to 1e-15


@kernel
def log_passing(kernels: Array, strength: float, start: int, stop: int) -> float:
    """Σ log(1 − V K_i): the log probability that all these runs pass the stick."""
    result = 0.0
    for first in range(start, stop, _CHUNK):
        last = min(first + _CHUNK, stop)
        product = 1.0
        for i in range(max(first, 0), last):
            product *= 1.0 - strength * kernels[i]
        if product > 1e-290:
            result += math.log(product)
        else:
            for i in range(first, last):
                result += math.log1p(-strength * kernels[i])
    return result


@kernel
def cluster_weights(places: Array, strengths: Array, knots: Array, psi: float, groups: Array, shares: Array) -> Array:
    """W_h(x) times each cluster's share of its group h, then a last row with what is left. `groups` ascends."""
    points = places.shape[1]
    weights = np.empty((len(groups) + 1, points))
    distances, stopping, remaining, spare = np.empty(points), np.empty(points), np.empty(points), np.empty(points)
    for i in range(points):
        remaining[i], spare[i] = 1.0, 0.0
    j = 0
    for h in range(len(strengths)):
        squared_distances(places, knots, h, 0, points, distances)
        decay(distances, psi, 0, points, stopping)
        for i in range(points):
            breaking = strengths[h] * stopping[i]
            stopping[i] = breaking * remaining[i]
            remaining[i] *= 1.0 - breaking
        unclaimed = 1.0
        while j < len(groups) and groups[j] == h:
            for i in range(points):
                weights[j, i] = shares[j] * stopping[i]
            unclaimed -= shares[j]
            j += 1
        for i in range(points):
            spare[i] += max(unclaimed, 0.0) * stopping[i]
    for i in range(points):
        weights[j, i] = spare[i] + remaining[i]
    return weights
