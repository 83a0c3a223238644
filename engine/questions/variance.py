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
_ORDERS = 2, 32  # of the inputs, on a small and a large cloud; as many again are their reverses


def spread(means: Array, variances: Array, weights: Array) -> float:
    """Give the output's variance, from its moments at points whose weights sum to 1."""
    return max(float(weights @ ((means - weights @ means) ** 2 + variances)), 1e-300)


def changes(at: Integrand, points: Sequence[Array], rows: slice = _ALL) -> Array:
    """Give the mean at some `rows` of the cloud and at each other set of points, centred and in the output's spread."""
    means, variances = (part.reshape(1 + len(points), -1) for part in at.moments(at.mixture(at.x[rows], *points)))
    weights = at.weights[rows] / at.weights[rows].sum()
    return (means - weights @ means[0]) / np.sqrt(spread(means[0], variances[0], weights))


def totals(at: Integrand, sets: Sequence[Collection[int]], rows: slice = _ALL) -> Array:
    """For each set of places, E Var(m | the other inputs) over the output's variance (Jansen 1999).

    Only the first point of a pair can be aimed at a long tail, so a pair then counts as far as that one lies out.
    """
    others = [set(range(len(at.relevant))).difference(each) for each in sets]
    own, moved = np.split(changes(at, [at.keeping(kept, rows) for kept in others], rows), [1])
    shares = (1 + own**2) / (2 + own**2 + moved**2) if at.is_aimed else 0.5
    return (shares * (own - moved) ** 2) @ at.weights[rows] / at.weights[rows].sum()


def explained(at: Integrand, sets: Sequence[Collection[int]]) -> Array:
    """For each set of places, Var E(m | those inputs) over the output's variance (Saltelli et al. 2010)."""
    own, apart, *sharing = changes(at, [at.keeping(kept, _ALL) for kept in ((), *sets)])
    return np.mean(own * (np.array(sharing) - apart), axis=1)


def shapley(at: Integrand) -> Array:
    """Average what each place adds to the total effect of those before it, over orders (Song et al. 2016; Goda 2021).

    Each pair of an order and its reverse has its own part of the cloud. That makes interactions of two inputs exact.
    """
    count = len(at.relevant)
    if factorial(count) <= 3 * _ORDERS[at.is_fine]:
        orders = [np.array(order) for order in permutations(range(count)) if order[0] <= order[-1]]
    else:
        orders = [at.rng.permutation(count) for _ in range(_ORDERS[at.is_fine])]
    parts = 2 ** int(np.log2(len(orders)))
    walks = [
        _walk(at, order[::way], slice(n % parts, None, parts)) for n, order in enumerate(orders) for way in (1, -1)
    ]
    return np.mean(walks, axis=0)


def _walk(at: Integrand, order: Array, rows: slice) -> Array:
    """Draw one place after another again, and give what each adds to the mean squared change."""
    points = [at.keeping(order[freed:], rows) for freed in range(1, len(order) + 1)]
    means = at.moments(at.mixture(at.x[rows], *points))[0].reshape(len(order) + 1, -1)
    return np.diff(np.mean((means - means[0]) ** 2, axis=1))[np.argsort(order)]
