"""Step 1: give each run a cluster, old or new."""

import math

import numpy as np

from engine.arrays import Array
from engine.models.thesis.kernels.parts import Base, Clusters, KnotPrior, Prior, Runs, Sticks
from engine.models.thesis.kernels.regression import draw_coefficients, residual
from engine.models.thesis.kernels.sticks import draw_stick
from engine.numerics.compiler import kernel

_NONE = -1
_MOST = 600.0  # of any exponent, so that sums stay finite


@kernel
def base_moments(columns: Array, noise: float, mean: Array, covariance: Array) -> tuple[Array, Array]:
    """The mean z'μ₀ and variance σ² + z'Σ₀z of the output in a new cluster, at each run."""
    d, n = columns.shape
    means, variances = np.empty(n), np.empty(n)
    for first in range(0, n, 256):  # a block at a time stays in the processor's cache
        block = range(max(first, 0), min(first + 256, n))
        for i in block:
            means[i], variances[i] = 0.0, noise
        for a in range(d):
            for i in block:
                means[i] += mean[a] * columns[a, i]
            for b in range(a + 1):
                entry = covariance[a, b] * (1.0 if a == b else 2.0)
                for i in block:
                    variances[i] += entry * columns[a, i] * columns[b, i]
    return means, variances


@kernel
def compact(clusters: Clusters, sizes: Array, slots: int) -> int:
    """Close the gaps that emptied clusters left, and return the number of clusters. Overwrites `sizes`."""
    count = 0
    for j in range(slots):
        if sizes[j]:
            clusters.groups[count] = clusters.groups[j]
            for a in range(clusters.coefficients.shape[1]):
                clusters.coefficients[count, a] = clusters.coefficients[j, a]
            sizes[j] = count
            count += 1
    for i in range(len(clusters.of_run)):
        clusters.of_run[i] = sizes[clusters.of_run[i]]
    return count


@kernel
def assign_runs(
    runs: Runs,
    clusters: Clusters,
    count: int,
    sticks: Sticks,
    length: int,
    psi: float,
    noise: float,
    base: Base,
    prior: Prior,
    knot_prior: KnotPrior,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Return the new numbers of clusters and of sticks drawn.

    Each choice inverts the distribution function of the endless list of options, taken stick by stick. Those
    not yet seen weigh at most R_h(x) times the highest density, so the list is read only until they can no
    longer change the choice. The draw is exact, and its cost does not depend on the number of sticks.
    """
    rows, places, y = runs.rows, runs.place_rows, runs.y
    (of_run, groups, coefficients), (strengths, knots, group_sizes) = clusters, sticks
    n, room = len(y), len(y) + len(strengths)
    means, variances = base_moments(runs.columns, noise, base.mean, base.covariance)
    options, cumulative = np.empty(room, np.int64), np.empty(room)  # an option is cluster j, or ~h for a new one in h

    # Each group's clusters form a linked list, as do the emptied ones.
    heads, following, sizes = np.empty(len(strengths), np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    emptied, occupied = _NONE, length
    for h in range(length):
        heads[h], group_sizes[h] = _NONE, 0
    for j in range(count):
        following[j], heads[groups[j]], sizes[j] = heads[groups[j]], j, 0
    for i in range(n):
        sizes[of_run[i]] += 1
        group_sizes[groups[of_run[i]]] += 1

    sharpness = -0.5 / noise
    for i in range(n):
        own = of_run[i]
        h = groups[own]
        sizes[own] -= 1
        group_sizes[h] -= 1
        # Densities are relative to that of an option known to be open, so they cannot all underflow.
        reference = log_new = -0.5 * (y[i] - means[i]) ** 2 / variances[i]
        if sizes[own]:
            reference = max(reference, sharpness * residual(rows, y, i, coefficients, own) ** 2)
        else:
            if heads[h] == own:
                heads[h] = following[own]
            else:
                j = heads[h]
                while following[j] != own:
                    j = following[j]
                following[j] = following[own]
            following[own], emptied = emptied, own
        new = math.exp(log_new - reference) * math.sqrt(noise / variances[i])
        highest = math.exp(min(-reference, _MOST))

        u, remaining, seen, listed, chosen = rng.random(), 1.0, 0.0, 0, 0
        for h in range(len(strengths) + 1):
            if h == length:
                draw_stick(sticks, h, prior.lam, knot_prior, rng)
                heads[h] = _NONE
                length += 1
            distance = 0.0
            for k in range(knots.shape[1]):
                distance += (places[i, k] - knots[h, k]) ** 2
            breaking = strengths[h] * math.exp(-psi * distance)
            share = remaining * breaking / (prior.alpha + group_sizes[h])
            remaining *= 1.0 - breaking
            j = heads[h]
            while j != _NONE:
                exponent = sharpness * residual(rows, y, i, coefficients, j) ** 2 - reference
                seen += share * sizes[j] * math.exp(min(exponent, _MOST))
                options[listed], cumulative[listed] = j, seen
                listed += 1
                j = following[j]
            seen += share * prior.alpha * new
            options[listed], cumulative[listed] = ~h, seen
            listed += 1
            while chosen < listed - 1 and cumulative[chosen] <= u * seen:
                chosen += 1
            if cumulative[chosen] > u * (seen + remaining * (highest if h + 1 < occupied else new)):
                break

        j = options[chosen]
        if j < 0:
            h = ~j
            if emptied == _NONE:
                j, count = count, count + 1
            else:
                j, emptied = emptied, following[emptied]
            groups[j], sizes[j], following[j], heads[h] = h, 0, heads[h], j
            occupied = max(occupied, h + 1)
            draw_coefficients(runs.columns, y, i, i + 1, noise, base, coefficients[j], rng)
        of_run[i] = j
        sizes[j] += 1
        group_sizes[groups[j]] += 1
    return compact(clusters, sizes, count), length
