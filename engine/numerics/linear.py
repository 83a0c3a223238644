"""Small dense linear algebra for kernels. Plain loops compile faster than LAPACK bindings and win at this size."""

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel


@kernel
def dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def cholesky(matrix: Array) -> Array:
    """The lower factor L of a symmetric positive definite matrix, of which only the lower half is read."""
    size = len(matrix)
    lower = np.zeros((size, size))
    for i in range(size):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= lower[i, k] * lower[j, k]
            lower[i, j] = np.sqrt(rest) if i == j else rest / lower[j, j]
    return lower


@kernel
def solve_lower(lower: Array, vector: Array) -> None:
    """Overwrite `vector` with L⁻¹ vector."""
    for i in range(len(vector)):
        rest = vector[i]
        for k in range(i):
            rest -= lower[i, k] * vector[k]
        vector[i] = rest / lower[i, i]


@kernel
def solve_transposed(lower: Array, vector: Array) -> None:
    """Overwrite `vector` with L'⁻¹ vector."""
    for i in range(len(vector) - 1, -1, -1):
        vector[i] /= lower[i, i]
        for k in range(i):
            vector[k] -= lower[i, k] * vector[i]


@kernel
def draw_normal(precision: Array, shift: Array, rng: np.random.Generator) -> Array:
    """One draw from N(P⁻¹ shift, P⁻¹), where P is the precision."""
    lower = cholesky(precision)
    value = shift.copy()
    solve_lower(lower, value)
    for i in range(len(value)):
        value[i] += rng.standard_normal()
    solve_transposed(lower, value)
    return value
