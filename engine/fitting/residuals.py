"""The structure that a fitted model leaves in its residuals."""

from collections.abc import Sequence

import numpy as np

from engine.fitting import checks
from engine.fitting.problem import Problem
from engine.inputs.law import scores_of
from engine.measures.structure import MOST_RUNS, Residuals, Structure, find_structure
from engine.models.law import Law

_EDGE = 1e-6  # no run counts as less likely than this
_WORTH_PURSUING, _MOST_HINTS = 0.02, 3  # a share of the variance; sets of inputs


def hints_from(laws: Sequence[Law], problem: Problem) -> Sequence[tuple[int, ...]]:
    """List the sets of inputs along which the laws miss enough to search again."""
    structure = structure_left(laws, problem)
    return structure.sets[:_MOST_HINTS] if structure.size > _WORTH_PURSUING else ()


def structure_left(laws: Sequence[Law], problem: Problem) -> Structure:
    """Search the residuals: each run's normal score under the laws, and its square, averaged over its window."""
    sample = problem.sample
    rows = np.sort(np.random.default_rng(0).permutation(len(sample.y))[:MOST_RUNS])
    below, inside, shares, _ = checks.predict(laws, sample, rows, leave_out=False)
    start = np.clip(below, 0, 1 - _EDGE)
    mass = np.clip(inside, _EDGE, 1 - start)
    ends = scores_of([start, start + mass])
    heights = np.exp(-0.5 * ends**2) / np.sqrt(2 * np.pi)
    means, squares = -np.diff([heights, ends * heights], axis=1)[:, 0] / mass
    share = min(float(np.exp(-2 * np.log(inside / shares).mean())), 1.0)
    residuals = Residuals(rows, np.array([means, np.minimum(squares, 8) / np.sqrt(2)]), share)
    return find_structure(sample.design, residuals, problem.grounds.threshold)
