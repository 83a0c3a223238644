"""The factors of the stick-breaking weights W_h(x) = V_h K_h(x) R_{h-1}(x), over a range of runs."""

import math

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import exact_step, kernel, step
from engine.numerics.elementary import exp

_CHUNK = 256  # factors multiplied before one logarithm is taken


@exact_step
def span(start: int, stop: int) -> range:
    """Unsigned indices cannot wrap around, which lets the compiler vectorise the loop."""
    return range(np.uint64(start), np.uint64(stop))


@kernel
def squared_distances(places: Array, knots: Array, h: int, start: int, stop: int, out: Array) -> None:
    """Set out[i] to ‖x_i − Γ_h‖²."""
    if stop - start < 8:  # too few runs to vectorise over
        for i in span(start, stop):
            distance = 0.0
            for k in range(len(places)):
                distance += (places[k, i] - knots[h, k]) ** 2
            out[i] = distance
        return
    for i in span(start, stop):
        out[i] = 0.0
    for k in range(knots.shape[1]):
        centre = knots[h, k]
        for i in span(start, stop):
            out[i] += (places[k, i] - centre) ** 2


@step
def total(values: Array, start: int, stop: int) -> float:
    result = 0.0
    for i in span(start, stop):
        result += values[i]
    return result


@kernel
def decay(distances: Array, psi: float, start: int, stop: int, out: Array) -> None:
    """Set out[i] to K = exp(−ψ distances[i])."""
    for i in span(start, stop):
        out[i] = exp(-psi * distances[i])


@kernel
def log_passing(kernels: Array, strength: float, start: int, stop: int) -> float:
    """Σ log(1 − V K_i): the log probability that all these runs pass the stick."""
    result = 0.0
    for first in range(start, stop, _CHUNK):
        last = min(first + _CHUNK, stop)
        product = 1.0
        for i in span(first, last):
            product *= 1.0 - strength * kernels[i]
        if product > 1e-290:
            result += math.log(product)
        else:
            for i in span(first, last):
                result += math.log1p(-strength * kernels[i])
    return result


@kernel
def cluster_weights(
    places: Array, strengths: Array, knots: Array, psi: float, groups: Array, shares: Array, weights: Array
) -> None:
    """Fill a row per cluster with W_h(x) times its share of group h, and a last with the rest. `groups` ascends."""
    points, rest = places.shape[1], len(groups)
    distances, kernels, remaining = np.empty(points), np.empty(points), np.empty(points)
    for start in range(0, points, _CHUNK):
        stop = min(start + _CHUNK, points)
        for i in span(start, stop):
            remaining[i], weights[rest, i] = 1.0, 0.0
        j = 0
        for h in range(len(strengths)):
            squared_distances(places, knots, h, start, stop, distances)
            decay(distances, psi, start, stop, kernels)
            strength, unclaimed = strengths[h], 1.0
            while j < rest and groups[j] == h:
                share = strength * shares[j]
                for i in span(start, stop):
                    weights[j, i] = share * kernels[i] * remaining[i]
                unclaimed -= shares[j]
                j += 1
            for i in span(start, stop):
                weights[rest, i] += max(unclaimed, 0.0) * strength * kernels[i] * remaining[i]
                remaining[i] *= 1.0 - strength * kernels[i]
        for i in span(start, stop):
            weights[rest, i] += remaining[i]
