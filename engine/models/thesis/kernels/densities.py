"""The ingredients of step 1's weights, computed for many runs at once so that the loops vectorise."""

import math

import numpy as np

from engine.arrays import Array
from engine.models.thesis.kernels.parts import Base, Clusters, Runs
from engine.models.thesis.kernels.regression import residual
from engine.models.thesis.kernels.weights import span
from engine.numerics.compiler import kernel, step
from engine.numerics.elementary import exp


@kernel
def base_moments(columns: Array, noise: float, mean: Array, covariance: Array) -> tuple[Array, Array]:
    """The mean z'μ₀ and variance σ² + z'Σ₀z of the output in a new cluster, at each run."""
    d, n = columns.shape
    means, variances = np.empty(n), np.empty(n)
    for first in range(0, n, 256):  # a block at a time stays in the processor's cache
        block = span(first, min(first + 256, n))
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


@step
def relative_densities(runs: Runs, clusters: Clusters, noise: float, base: Base) -> tuple[Array, Array, Array]:
    """Each run's density in a new cluster, the highest it can have in any, and the logarithm of its reference.

    Densities are taken relative to a reference, the better of the run's own cluster and a new one, so that they
    cannot all underflow.
    """
    rows, y, (of_run, _, coefficients) = runs.rows, runs.y, clusters
    means, variances = base_moments(runs.columns, noise, base.mean, base.covariance)
    fresh, ceilings, references = np.empty(len(y)), np.empty(len(y)), np.empty(len(y))
    for i in range(len(y)):
        exponent = -0.5 * (y[i] - means[i]) ** 2 / variances[i]
        references[i] = max(exponent, -0.5 * residual(rows, y, i, coefficients, of_run[i]) ** 2 / noise)
        fresh[i] = exp(exponent - references[i]) * math.sqrt(noise / max(variances[i], noise))
        ceilings[i] = exp(-references[i])
    return fresh, ceilings, references


@step
def tabulate_kernel(places: Array, knots: Array, h: int, psi: float, first: int, table: Array) -> None:
    """Fill table[h] with K_h at the runs from `first` on."""
    offset, width = np.uint64(first), np.uint64(min(table.shape[1], places.shape[1] - first))
    for i in range(width):
        table[h, i] = 0.0
    for k in range(len(places)):
        centre = knots[h, k]
        for i in range(width):
            table[h, i] += (places[k, offset + i] - centre) ** 2
    for i in range(width):
        table[h, i] = exp(-psi * table[h, i])


@step
def tabulate_density(
    columns: Array, y: Array, coefficients: Array, j: int, noise: float, references: Array, first: int, table: Array
) -> None:
    """Fill table[j] with the relative density in cluster j of the runs from `first` on."""
    offset, width = np.uint64(first), np.uint64(min(table.shape[1], len(y) - first))
    for i in range(width):
        table[j, i] = y[offset + i]
    for a in range(len(columns)):
        coefficient = coefficients[j, a]
        for i in range(width):
            table[j, i] -= coefficient * columns[a, offset + i]
    for i in range(width):
        table[j, i] = exp(-0.5 / noise * table[j, i] ** 2 - references[offset + i])
