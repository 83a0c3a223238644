"""Inputs that a design shows to do nothing at all: changing one alone never changes the output."""

import numpy as np

from engine.arrays import Array
from engine.designs.design import Design
from engine.designs.labels import labelled

_FEWEST_STEPS = 10
_COMMON = 0.1  # a share of the runs: so common an output, such as zero damage, stays the same by chance


def idle_inputs(design: Design, y: Array) -> dict[int, int]:
    """Each such input, with the number of pairs of runs that show it."""
    if design.kind not in ("saltelli", "morris", "factorial") or not (steps := design.steps):
        return {}
    values, (before, after) = labelled(y), y[steps.rows]
    telling = np.bincount(values)[values[steps.rows[0]]] < _COMMON * len(y)
    telling &= np.diff(design.x[steps.rows, steps.inputs], axis=0)[0] != 0
    shown = np.bincount(steps.inputs[telling], minlength=design.x.shape[1])
    shown[steps.inputs[before != after]] = 0
    return {j: count for j, count in enumerate(shown.tolist()) if count >= _FEWEST_STEPS}
