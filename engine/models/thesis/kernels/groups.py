"""Step 2: move whole clusters between groups, by slice sampling over the endless list of sticks."""

import math

import numpy as np

from engine.arrays import Array
from engine.models.thesis.kernels.parts import KnotPrior, Sticks
from engine.models.thesis.kernels.sticks import draw_stick
from engine.models.thesis.kernels.weights import decay, log_passing, squared_distances, total
from engine.numerics.compiler import kernel


@kernel
def shuffled(count: int, rng: np.random.Generator) -> Array:
    order = np.empty(count, np.int64)
    for j in range(count):
        other = int(rng.random() * (j + 1))
        order[j] = order[other]
        order[other] = j
    return order


@kernel
def assign_clusters(
    places: Array,
    starts: Array,
    groups: Array,
    sticks: Sticks,
    length: int,
    psi: float,
    lam: float,
    log_gammas: Array,
    knot_prior: KnotPrior,
    rng: np.random.Generator,
) -> int:
    """Return the number of sticks up to the last occupied one. The runs come sorted by cluster.

    `log_gammas[k]` is log Γ(α + k).
    """
    (strengths, knots, sizes), n = sticks, places.shape[1]
    distances, kernels, targets = np.empty(n), np.empty(n), np.empty(len(strengths))
    needed = 0
    for j in shuffled(len(starts) - 1, rng):
        start, stop, current = starts[j], starts[j + 1], groups[j]
        size = stop - start
        sizes[current] -= size
        empty_urn = log_gammas[0] - log_gammas[size]
        level, log_remaining = -np.inf, 0.0
        for h in range(len(strengths) + 1):
            if h == length:
                draw_stick(sticks, h, lam, knot_prior, rng)
                length += 1
            squared_distances(places, knots, h, start, stop, distances)
            decay(distances, psi, start, stop, kernels)
            urn = log_gammas[sizes[h]] - log_gammas[sizes[h] + size]
            targets[h] = log_remaining + size * math.log(strengths[h]) - psi * total(distances, start, stop) + urn
            log_remaining += log_passing(kernels, strengths[h], start, stop)
            if h == current:
                level = targets[h] + math.log(rng.random())
            if h >= current and log_remaining + empty_urn <= level:
                break

        inside = 0
        for candidate in range(h + 1):
            if targets[candidate] > level:
                inside += 1
                if rng.random() * inside < 1.0:  # leaves each candidate so far equally likely
                    groups[j] = candidate
        sizes[groups[j]] += size
        needed = max(needed, groups[j] + 1)
    return needed
