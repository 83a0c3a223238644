"""Shares of the variance that the mean m(X) carries, from pairs of points that differ in some inputs.

Each is a mean of differences, so it is exactly zero where an input, or an interaction, is absent.
"""

from collections.abc import Collection, Sequence
from itertools import permutations
from math import factorial

import numpy as np

from engine.arrays import Array
from engine.questions.integration import Integrand

_ALL = slice(None)
_ORDERS = 8  # of the inputs, in one draw's Shapley effects; as many again are their reverses


def spread(means: Array, variances: Array) -> float:
    """Give the output's variance, from its moments at evenly weighted points."""
    return max(float(means.var() + variances.mean()), 1e-300)


def changes(at: Integrand, points: Sequence[Array], rows: slice = _ALL) -> Array:
    """Give the mean at some `rows` of the cloud and at each other set of points, centred and in the output's spread."""
    means, variances = (part.reshape(1 + len(points), -1) for part in at.moments(at.mixture(at.x[rows], *points)))
    return (means - means[0].mean()) / np.sqrt(spread(means[0], variances[0]))


def totals(at: Integrand, sets: Sequence[Collection[int]], rows: slice = _ALL) -> Array:
    """For each set of places, E Var(m | the other inputs) over the output's variance (Jansen 1999)."""
    others = [set(range(len(at.relevant))).difference(each) for each in sets]
    own, *moved = changes(at, [at.keeping(kept, rows) for kept in others], rows)
    return np.mean((own - np.array(moved)) ** 2, axis=1) / 2


def explained(at: Integrand, sets: Sequence[Collection[int]]) -> Array:
    """For each set of places, Var E(m | those inputs) over the output's variance (Saltelli et al. 2010)."""
    own, apart, *sharing = changes(at, [at.keeping(kept, _ALL) for kept in ((), *sets)])
    return np.mean(own * (np.array(sharing) - apart), axis=1)


def shapley(at: Integrand) -> Array:
    """Average what each place adds to the total effect of those before it, over orders (Song et al. 2016; Goda 2021).

    Each pair of an order and its reverse has its own part of the cloud. That makes interactions of two inputs exact.
    """
    count = len(at.relevant)
    if factorial(count) <= 4 * _ORDERS:
        orders = [np.array(order) for order in permutations(range(count)) if order[0] <= order[-1]]
    else:
        orders = [at.rng.permutation(count) for _ in range(_ORDERS * (1 + 3 * at.is_fine))]
    parts = 2 ** int(np.log2(len(orders)))
    walks = [(order[::way], slice(n % parts, None, parts)) for n, order in enumerate(orders) for way in (1, -1)]
    points = [
        at.keeping(order[freed:], rows) if freed else at.x[rows] for order, rows in walks for freed in range(count + 1)
    ]
    means = at.moments(at.mixture(*points))[0].reshape(len(walks), count + 1, -1)
    gains = np.diff(np.mean((means - means[:, :1]) ** 2, axis=2))
    return np.mean([gain[np.argsort(order)] for gain, (order, _) in zip(gains, walks, strict=True)], axis=0)
