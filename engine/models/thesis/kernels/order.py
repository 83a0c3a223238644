"""A move beyond the thesis's eight: neighbouring sticks trade places, each keeping its group.

It leaves the posterior unchanged. Without it, sticks change order only as their runs drift over one by one.
"""

import math

import numpy as np

from engine.arrays import Array
from engine.models.thesis.kernels.weights import decay, log_passing, squared_distances
from engine.numerics.compiler import kernel

_PASSES = 4  # over the sticks; each costs far less than step 1


@kernel
def reorder_sticks(
    places: Array, starts: Array, strengths: Array, knots: Array, psi: float, groups: Array, rng: np.random.Generator
) -> None:
    """Offer each pair of neighbours a Metropolis swap. The runs come sorted by group."""
    length, n = len(starts) - 1, places.shape[1]
    distances, kernels = np.empty(n), np.empty(n)
    standing, place = np.empty(length, np.int64), np.empty(length, np.int64)  # each place's group, and the inverse
    for h in range(length):
        standing[h] = place[h] = h
    for _ in range(_PASSES):
        for h in range(length - 2, -1, -1):
            ahead, behind = standing[h], standing[h + 1]
            if h == length - 2 and starts[ahead] == starts[ahead + 1]:
                continue  # the last stick must stay occupied, or the move could not be undone
            log_ratio = 0.0
            for group, stick, sign in ((ahead, h + 1, 1.0), (behind, h, -1.0)):
                start, stop = starts[group], starts[group + 1]
                squared_distances(places, knots, stick, start, stop, distances)
                decay(distances, psi, start, stop, kernels)
                log_ratio += sign * log_passing(kernels, strengths[stick], start, stop)
            if math.log(rng.random()) < log_ratio:
                standing[h], standing[h + 1], place[ahead], place[behind] = behind, ahead, h + 1, h
                strengths[h], strengths[h + 1] = strengths[h + 1], strengths[h]
                for k in range(knots.shape[1]):
                    knots[h, k], knots[h + 1, k] = knots[h + 1, k], knots[h, k]
    for j in range(len(groups)):
        groups[j] = place[groups[j]]
