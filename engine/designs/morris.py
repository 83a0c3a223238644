"""Finding the trajectories of a Morris design, along each of which every input takes one step."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.designs.copies import MANY_LEVELS, stepped_blocks
from engine.designs.labels import group_count
from engine.designs.saltelli import FEWEST_BLOCKS, MISSING, in_slots
from engine.designs.steps import Steps, steps_by_chance


def trajectories_in_order(x: Array, numbers: Array) -> tuple[Steps, Array] | None:
    """The steps and each row's trajectory, if the runs stand trajectory by trajectory."""
    size = x.shape[1] + 1
    slots = in_slots(numbers, size).reshape(-1, size)
    rows = np.array([slots[:, :-1].ravel(), slots[:, 1:].ravel()])
    rows = rows[:, (rows != MISSING).all(axis=0)]
    if len(slots) < FEWEST_BLOCKS or rows.shape[1] < len(x) / 3:
        return None
    for part in rows[:, :size], rows:  # most tables fail at once
        changed = x[part[0]] != x[part[1]]
        if (changed.sum(axis=1) != 1).any():
            return None
    steps, trajectories = Steps(rows, changed.argmax(axis=1)), (numbers - 1) // size
    once_each = np.bincount(trajectories[rows[0]] * size + steps.inputs).max() == 1
    return (steps, trajectories) if once_each else None


def trajectories_by_value(codes: Sequence[Array], steps: Steps) -> Steps | None:
    """The steps among distinct points in any order: far more than chance gives, and spread over all the inputs."""
    points, levels = np.array(codes), np.array([group_count(labels) for labels in codes])
    chance = steps_by_chance(codes)
    if levels.max() <= MANY_LEVELS:  # on a grid, every step jumps the same number of levels
        jumps = np.ptp(points[steps.inputs, steps.rows], axis=0)
        usual = np.array([np.bincount(jumps[steps.inputs == j], minlength=1).argmax() for j in range(len(codes))])
        steps, chance = steps.where(jumps == usual[steps.inputs]), chance / max(np.median(levels) - 1, 1)
    counts = np.bincount(steps.inputs, minlength=len(codes))
    planned = counts.sum() - chance
    if not max(0.5 * points.shape[1], chance / 2, 6 * np.sqrt(chance)) < planned < 1.3 * points.shape[1]:
        return None
    spread = counts.min() >= max(FEWEST_BLOCKS, counts.max() / 4)
    return steps if spread and stepped_blocks(codes, steps, chance) is not None else None
