"""Removing the coarse integration's error from all the draws, as learned from a few that were integrated finely.

Draws run along the first axis. Those of different models err differently, so each kind has its own correction.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Arrays

_MOST_RATIO = 2.0  # beyond it the coarse rule has missed something, which is added and not multiplied


class Check(NamedTuple):
    """One draw, measured both ways."""

    kind: int
    coarse: Arrays
    fine: Arrays


def chosen_for_checks(kinds: Array, count: int) -> list[int]:
    """Choose about `count` draws, evenly spaced, of each kind in proportion but at least two."""
    chosen = []
    for kind in np.unique(kinds):
        own = np.flatnonzero(kinds == kind)
        share = max(2, round(count * len(own) / len(kinds)))
        chosen += own[len(own) - 1 - np.arange(share) * len(own) // share].tolist()
    return chosen


def by_kind(
    correct: Callable[[str, Array, Arrays, Arrays], Array], measured: Arrays, kinds: Array, checks: Sequence[Check]
) -> Arrays:
    """Apply `correct` to each key and kind. It takes the key, the draws, and the checks' coarse and fine values."""
    corrected = {key: np.empty(draws.shape) for key, draws in measured.items()}
    for kind in np.unique(kinds):
        _, *ways = zip(*(check for check in checks if check.kind == kind), strict=True)
        coarse, fine = ({key: np.array([each[key] for each in way]) for key in way[0]} for way in ways)
        for key in sorted(measured):
            corrected[key][kinds == kind] = correct(key, measured[key][kinds == kind], coarse, fine)
    return corrected


def shifted(draws: Array, coarse: Array, fine: Array, rng: np.random.Generator) -> Array:
    """Correct a measure of any sign. `coarse` and `fine` hold the same few draws."""
    errors = fine - coarse
    return draws + errors.mean(axis=0) + errors.std(axis=0) / np.sqrt(len(errors)) * rng.standard_normal(draws.shape)


def ratios(draws: Array, rough: Array, exact: Array) -> tuple[Array, Array]:
    """Fine over coarse, and where that is known: draws that hardly use an input say nothing about the others."""
    telling = np.maximum(rough, exact) > 0.01 * draws.max(axis=0)
    return np.where(telling, np.minimum(exact / np.maximum(rough, 1e-300), _MOST_RATIO), 1), telling


def rescaled(draws: Array, coarse: Array, fine: Array, left: Array | float, rng: np.random.Generator) -> Array:
    """Correct measures that cannot be negative. An exact zero stays.

    The rest are widened by the correction's own error, and by the error that is `left` in the fine rule.
    """
    rough, exact = coarse.mean(axis=0), fine.mean(axis=0)
    ratio, telling = ratios(draws, rough, exact)
    missed = np.where(telling, exact - ratio * rough, 0) / np.maximum(np.mean(fine > 0, axis=0), 1 / len(fine))
    errors = (fine - ratio * coarse - missed * (fine > 0)).std(axis=0)
    # What the coarse rule misses varies from draw to draw; of what it adds, only the mean is in doubt.
    doubt = np.where(ratio < 1, errors / np.sqrt(max(len(fine) - 1, 1)), errors)
    doubt = np.hypot(doubt, left)
    spread = np.minimum(np.where(telling, doubt / np.maximum(exact, 1e-300), 0), 1)
    added = missed * ((draws > 0) | (fine > 0).all(axis=0))
    return (ratio * draws + added) * np.exp(spread * rng.standard_normal(draws.shape) - spread**2 / 2)
