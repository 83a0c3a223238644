"""The covariance between runs, a product with one factor per axis, and its derivatives.

An axis has the functions from `starts[j]` to `starts[j + 1]`, and its factor is 1 + Σ weight · φ(a) · φ(b).
"""

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel, step


@step
def _combine(multipliers: Array, values: Array, first: int, last: int, constant: float, out: Array) -> None:
    """Write the constant plus some rows of `values`, each times its multiplier, four at a time."""
    for k in range(len(out)):
        out[k] = constant
    for f in range(first, last - 3, 4):
        a, b, c, d = multipliers[f], multipliers[f + 1], multipliers[f + 2], multipliers[f + 3]
        p, q, r, s = values[f], values[f + 1], values[f + 2], values[f + 3]
        for k in range(len(out)):
            out[k] += a * p[k] + b * q[k] + c * r[k] + d * s[k]
    for f in range(last - (last - first) % 4, last):
        a, p = multipliers[f], values[f]
        for k in range(len(out)):
            out[k] += a * p[k]


@step
def _project(row: Array, values: Array, first: int, last: int, out: Array) -> None:
    """Write the inner product of `row` with some rows of `values`, four at a time."""
    for f in range(first, last - 3, 4):
        p, q, r, s = values[f], values[f + 1], values[f + 2], values[f + 3]
        a = b = c = d = 0.0
        for k in range(len(row)):
            a, b, c, d = a + row[k] * p[k], b + row[k] * q[k], c + row[k] * r[k], d + row[k] * s[k]
        out[f], out[f + 1], out[f + 2], out[f + 3] = a, b, c, d
    for f in range(last - (last - first) % 4, last):
        a, p = 0.0, values[f]
        for k in range(len(row)):
            a += row[k] * p[k]
        out[f] = a


@step
def _weigh(weights: Array, values: Array, run: int, out: Array) -> None:
    for f in range(len(weights)):
        out[f] = weights[f] * values[f, run]


@step
def _divide(row: Array, factor: Array) -> None:
    """Overwrite a factor with the row, less that factor."""
    for k in range(len(factor)):
        factor[k] = row[k] / (factor[k] + 1e-300)


@kernel
def product(values: Array, weights: Array, starts: Array, scale: float) -> Array:
    """Compute the product, times `scale`, for every pair of runs. `values` has shape (functions, runs)."""
    runs = values.shape[1]
    matrix, work, own = np.empty((runs, runs)), np.empty(runs), np.empty(len(weights))
    for i in range(runs):
        row, factor = matrix[i, : i + 1], work[: i + 1]
        _weigh(weights, values, i, own)
        for k in range(i + 1):
            row[k] = scale
        for j in range(len(starts) - 1):
            _combine(own, values, starts[j], starts[j + 1], 1.0, factor)
            for k in range(i + 1):
                row[k] *= factor[k]
        for k in range(i):
            matrix[k, i] = row[k]
    return matrix


@kernel
def contract(matrix: Array, values: Array, weights: Array, starts: Array, against: Array, lower: bool) -> Array:
    """For each run and function, sum that row of the matrix, less the function's factor, times `against`.

    With `lower`, the sum ends at the diagonal, which counts half.
    """
    runs = values.shape[1]
    sums, work, own = np.zeros((runs, len(weights))), np.empty(runs), np.empty(len(weights))
    for i in range(runs):
        row = work[: i + 1 if lower else runs]
        _weigh(weights, values, i, own)
        for j in range(len(starts) - 1):
            _combine(own, values, starts[j], starts[j + 1], 1.0, row)
            _divide(matrix[i], row)
            row[i] *= 0.5 if lower else 1.0
            _project(row, against, starts[j], starts[j + 1], sums[i])
    return sums


@kernel
def misfit(alpha: Array, precision: Array, signal: Array) -> tuple[Array, float, float]:
    """Give the signal times αα' − K⁻¹, element by element; then the sums of that, and of αα' − K⁻¹ alone."""
    matrix, weighted, plain = np.empty(signal.shape), 0.0, 0.0
    for i in range(len(alpha)):
        for k in range(len(alpha)):
            difference = alpha[i] * alpha[k] - precision[i, k]
            matrix[i, k] = difference * signal[i, k]
            weighted, plain = weighted + matrix[i, k], plain + difference
    return matrix, weighted, plain
