"""Designs on the unit cube, written without the product's own generators."""

import numpy as np
from scipy.stats import qmc


def saltelli(rng, blocks, inputs, second_order=False, stacked=False, points=None):
    a, b = np.hsplit(rng.random((blocks, 2 * inputs)) if points is None else points, 2)
    pairs = [(a, b), (b, a)][: 1 + second_order]
    swaps = [np.where(np.arange(inputs) == j, given, kept) for kept, given in pairs for j in range(inputs)]
    return np.vstack([a, b, *swaps]) if stacked else np.stack([a, *swaps, b], axis=1).reshape(-1, inputs)


def radial(rng, blocks, inputs):
    return saltelli(rng, blocks, inputs).reshape(blocks, -1, inputs)[:, :-1].reshape(-1, inputs)


def morris(rng, paths, inputs, levels=4):
    rows = []
    for _ in range(paths):
        rows.append(rng.integers(0, levels, inputs))
        for j in rng.permutation(inputs):
            rows.append(np.where(np.arange(inputs) == j, (rows[-1] + levels // 2) % levels, rows[-1]))
    return np.array(rows) / (levels - 1)


def grid(*levels):
    return np.stack(np.meshgrid(*(np.linspace(0, 1, n) for n in levels), indexing="ij"), -1).reshape(-1, len(levels))


def crossed(first, second):
    return np.hstack([np.repeat(first, len(second), axis=0), np.tile(second, (len(first), 1))])


def nested(rng, outer, each, inner_inputs):
    return np.hstack([np.repeat(outer, each, axis=0), rng.random((len(outer) * each, inner_inputs))])


def one_at_a_time(levels, inputs):
    return np.vstack([np.where(np.arange(inputs) == j, np.linspace(0, 1, levels)[:, None], 0.5) for j in range(inputs)])


def metropolis(rng, steps, inputs, stride=0.15, chains=1):
    """Chains that take turns, row by row, and sample the cube evenly."""
    rows = [rng.random((chains, inputs))]
    for _ in range(steps - 1):
        moved = rows[-1] + stride * rng.standard_normal((chains, inputs))
        rows.append(np.where(((moved > 0) & (moved < 1)).all(axis=1, keepdims=True), moved, rows[-1]))
    return np.vstack(rows)


def evolution(rng, generations, inputs, cost, size=20):
    """Differential evolution: every point that it tried."""
    population = rng.random((size, inputs))
    tried = [population]
    for _ in range(generations - 1):
        a, b = (population[rng.permutation(size)] for _ in range(2))
        trial = abs(population[cost(population).argmin()] + 0.6 * (a - b) + 1e-3 * rng.standard_normal(a.shape))
        tried.append(trial := 1 - abs(1 - trial))
        population = np.where((cost(trial) < cost(population))[:, None], trial, population)
    return np.vstack(tried)


def sobol(rng, count, inputs, scramble=True):
    return qmc.Sobol(inputs, scramble=scramble, rng=rng).random(count)


def failing(rng, x, share=0.07):
    return x[rng.random(len(x)) > share]
