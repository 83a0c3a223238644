"""Recognising an output that one input fixes exactly, so that their mutual information is infinite."""

import numpy as np

from engine.measures.direct.panel import FEWEST_UNITS, Panel

_TURNS = 0.05  # along an input, a noisy output changes direction at up to two runs in three


def fixes_output(panel: Panel, index: int) -> bool:
    """Whether a continuum of outputs lies on one curve along this input, with few turning points."""
    x, y = panel.x(index), panel.y
    if panel.is_category(index) or panel.classes_out or (y[: len(y) if len(x) == 1 else 1] != y[0]).any():
        return False
    _, first, counts = np.unique(x[0], return_index=True, return_counts=True)
    steps = np.sign(np.diff(y[0, first[counts == 1]]))
    steps = steps[steps != 0]
    if len(steps) < max(FEWEST_UNITS - 1, panel.units / 4):
        return False
    return bool(np.count_nonzero(np.diff(steps)) <= _TURNS * len(steps))


def untied_share(panel: Panel) -> float:
    """The share of the runs outside the output's point masses. Two or three equal values are taken for rounding."""
    counts = np.unique(panel.y[0], return_counts=True)[1]
    return float(counts[counts <= 3].sum() / panel.units)
