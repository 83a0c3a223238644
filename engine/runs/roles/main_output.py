"""Guessing the output of a table in which nothing names one. It is the last column, unless the data say otherwise."""

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, note, warning
from engine.runs.associations import FEWEST_ROWS, Associations, design_of
from engine.runs.limits import INPUTS
from engine.runs.roles.detection import RoleGuess, dependence_of, joint_effect
from engine.runs.table import Column
from engine.wording import quoted

LAST = "it is the last column of numbers"
BUILT = "the other columns together predict it"
LAST_AND_BUILT = f"{LAST}, and {BUILT}"
_MOST_COLUMNS = 60
_SURELY = 5.0  # twice a log likelihood ratio


def main_output(columns: list[Column], rows: Array) -> tuple[int, RoleGuess]:
    """Choose the column that is most plainly an output."""
    last = len(columns) - 1
    if len(rows) < FEWEST_ROWS or not 2 < len(columns) <= _MOST_COLUMNS:
        return last, RoleGuess("output", LAST)
    dependence = dependence_of(columns, rows)
    if _built_from_others(dependence, last):
        return last, RoleGuess("output", LAST_AND_BUILT)
    shared = design_of(columns, rows).shared  # an output is no copy of a draw, where the last column is none
    ends = [j for j in (0, last - 1) if columns[j].kind == "continuous" and (j not in shared or last in shared)]
    scores = {j: _built_from_others(dependence, j) for j in ends}
    if max(scores.values(), default=0) > 0.6:
        return max(scores, key=scores.__getitem__), RoleGuess("output", BUILT)
    if 0 in scores and (scores[0] > 0.3 or _is_reversed(dependence, [column.values[rows] for column in columns])):
        return last, RoleGuess("output", f"{LAST}, but {quoted(columns[0].name)} looks more like an output", True)
    return last, RoleGuess("output", LAST)


def stands_alone(columns: list[Column], rows: Array) -> bool:
    """Whether there are rows enough to see that the last column depends on none of the others."""
    columns = columns[-INPUTS.most - 1 :]
    if len(rows) < FEWEST_ROWS:
        return False
    return not dependence_of(columns, rows).is_dependent(len(columns) - 1, list(range(len(columns) - 1)))


def guess_told(output: Column) -> list[Diagnostic]:
    """Say that an output was guessed: as a warning, unless the data bear the guess out."""
    text = f"That {quoted(output.name)} is the output is a guess: {output.reason}. If it is not, name the output."
    if output.reason in (BUILT, LAST_AND_BUILT):
        return [note("output_guessed", text, "output")]
    return [warning("output_guessed", text, "output")] * (output.reason == LAST or output.unclear)


def _built_from_others(dependence: Associations, j: int) -> float:
    others = dependence.strongest(j, [k for k in range(len(dependence.profiles)) if k != j])
    if not dependence.is_dependent(j, others):
        return 0.0
    dependent = [k for k in others if dependence.is_dependent(j, [k])]
    return joint_effect(dependence, j, others) if len(dependence.independent_among(dependent)) > 1 else 0.0


def _is_reversed(dependence: Associations, values: list[Array]) -> bool:
    """Whether the first column is the likelier output, though one input all but settles it."""
    last, middle = len(values) - 1, list(range(1, len(values) - 1))
    if dependence.is_dependent(last, middle):
        return False
    if not dependence.is_dependent(last, [0]):
        return dependence.explained(0, dependence.strongest(0, middle)) > 0.5
    uneven = _unevenness(values[0]), _unevenness(values[last])
    if min(uneven) < min(1.3, max(uneven) - 0.6):  # inputs are often drawn evenly
        return uneven[0] > uneven[1]
    # Whatever acts on the output besides that input goes with the output, and not with the input.
    first, final, *others = (dependence.profiles[j].rank for j in (0, last, *middle))
    gap = first - (first @ final) * final
    rest = np.array(others).T @ np.linalg.lstsq(np.array(others).T, gap)[0]
    return bool(dependence.rows * ((first @ rest) ** 2 - (final @ rest) ** 2) > _SURELY * (rest @ rest))


def _unevenness(values: Array) -> float:
    """The Kolmogorov–Smirnov statistic against a uniform law, which a sample of one keeps under about 1.3."""
    ordered = np.sort(values[np.isfinite(values)]) / 2
    shares = (ordered - ordered[0]) / (ordered[-1] - ordered[0] or 1) if len(ordered) else np.ones(1)
    return float(abs(shares - np.linspace(0, 1, len(shares))).max() * np.sqrt(len(shares)))
