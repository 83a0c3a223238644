"""Saltelli, Morris and factorial designs, as probability levels of independent inputs."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array

MORRIS_LEVELS = 4


def saltelli_levels(points: Array) -> Array:
    """Blocks in SALib's order, from points (blocks, 2 × inputs): A, then A with each input from B, then B."""
    a, b = np.hsplit(points, 2)
    from_b = np.vstack([np.zeros(a.shape[1]), np.eye(a.shape[1]), np.ones(a.shape[1])]).astype(bool)
    return np.where(from_b, b[:, None], a[:, None]).reshape(-1, a.shape[1])


def morris_steps(trajectories: int, inputs: int, rng: np.random.Generator) -> Array:
    """Each run's level of each input, from 0. The starts use every level about equally often."""
    starts = rng.permuted((np.arange(trajectories)[:, None] + rng.integers(MORRIS_LEVELS, size=inputs)), axis=0)
    turns = rng.permuted(np.tile(np.arange(inputs), (trajectories, 1)), axis=1)
    moved = turns[:, None] < np.arange(inputs + 1)[:, None]
    return ((starts[:, None] + moved * (MORRIS_LEVELS // 2)) % MORRIS_LEVELS).reshape(-1, inputs)


def factorial_steps(levels: Sequence[int]) -> Array:
    """Every combination of the inputs' levels, counted from 0. The last input changes fastest."""
    strides = np.append(np.cumprod(levels[:0:-1])[::-1], 1).astype(int)
    return np.arange(np.prod(levels))[:, None] // strides % levels
