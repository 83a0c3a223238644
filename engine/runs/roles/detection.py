"""Telling outputs from inputs by the data alone.

Inputs are chosen, so they are independent or merely correlated. An output is computed from several of them.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.designs.labels import first_rows
from engine.runs.associations import FEWEST_ROWS, MOST_ROWS, Associations, Profile, design_of, subsample
from engine.runs.limits import INPUTS
from engine.runs.table import Column, Role
from engine.wording import listed

_ALMOST_FULLY = 0.98
_ENOUGH_OUTPUTS = 8  # after so many in a row, the remaining columns are outputs too


class RoleGuess(NamedTuple):
    role: Role
    reason: str
    unclear: bool = False
    explained: float = 0.0


INPUT = RoleGuess("input", "it varies, and nothing marks it as an output")


def design_rows(columns: list[Column]) -> Array:
    """Rows to study: one per distinct combination of values, and none where the last columns hold a failure's mark."""
    rows = subsample(len(columns[0].values), 20 * MOST_ROWS if len(columns) < 50 else MOST_ROWS)
    values = np.column_stack([column.values[rows] for column in columns[: INPUTS.most] + columns[-1:]])
    _, first = np.unique(values.view(f"V{values.strides[0]}"), return_index=True)
    rows = rows[np.sort(first)]
    return rows[subsample(len(rows), MOST_ROWS)]


def dependence_of(columns: list[Column], rows: Array) -> Associations:
    dependence = Associations(len(rows), len(columns))
    for column in columns:
        dependence.add(Profile.of(column, rows))
    return dependence


def scan(columns: list[Column], open_names: set[str], after: int, rows: Array) -> dict[str, RoleGuess]:
    """Judge each open column by the ones before it. Those from index `after` on stand beyond a known output."""
    if len(rows) < FEWEST_ROWS:
        beyond = RoleGuess("output", "it follows an output")
        return {column.name: beyond for column in columns[after:] if column.name in open_names}
    columns, rest = columns[: INPUTS.most + 2 * _ENOUGH_OUTPUTS], columns[INPUTS.most + 2 * _ENOUGH_OUTPUTS :]
    dependence = Associations(len(rows), len(columns))
    verdicts: list[RoleGuess] = []
    shared = cache(lambda: design_of(columns[: len(dependence.strength)], rows).shared)
    for j, column in enumerate(columns):
        dependence.add(Profile.of(column, rows))
        verdicts.append(_judge(dependence, columns, verdicts, j >= after) if column.name in open_names else INPUT)
        if j < after and verdicts[-1].role == "output" and j in shared():  # copies of a draw predict each other
            verdicts[-1] = _judge_on(rows[first_rows(shared()[j])], columns[: j + 1], verdicts[:-1])
        recent = verdicts[-_ENOUGH_OUTPUTS:]
        if sum(verdict.role == "output" and not verdict.unclear for verdict in recent) == _ENOUGH_OUTPUTS:
            columns += rest
            verdicts += [RoleGuess("output", "it follows a long run of outputs")] * (len(columns) - j - 1)
            break

    trailing = True  # between here and the known outputs, there is no input
    for j in reversed(range(min(after, len(verdicts)))):
        if (
            trailing
            and (verdicts[j].role == "input" or verdicts[j].unclear)
            and _is_first_output(dependence, verdicts, j)
        ):
            verdicts[j] = RoleGuess(
                "output", "many columns before it predict it, and it moves with the outputs after it"
            )
        trailing &= verdicts[j].role == "output"
        if not trailing and verdicts[j].role == "output":
            verdicts[j] = verdicts[j]._replace(unclear=True) if verdicts[j].explained > 0.9 else INPUT
    return {column.name: v for column, v in zip(columns, verdicts, strict=False) if column.name in open_names}


def _is_first_output(dependence: Associations, verdicts: list[RoleGuess], j: int) -> bool:
    """Whether a column is made of many earlier ones, and moves with one of several clear outputs that follow it."""
    later, share = range(j + 1, len(verdicts)), verdicts[j].explained
    if len(later) < 3 or share < 0.6 or dependence.strength[j, :j].max() > share / 2:
        return False
    return all(verdicts[k].role == "output" for k in later) and bool(dependence.strength[j, later].max() > 0.5)


def _judge_on(rows: Array, columns: list[Column], earlier: list[RoleGuess]) -> RoleGuess:
    return _judge(dependence_of(columns, rows), columns, earlier, False) if len(rows) >= FEWEST_ROWS else INPUT


def _judge(dependence: Associations, columns: list[Column], earlier: list[RoleGuess], beyond: bool) -> RoleGuess:
    j = len(earlier)
    inputs = dependence.strongest(j, [k for k in range(j) if earlier[k].role == "input"])
    outputs = dependence.strongest(j, [k for k in range(j) if earlier[k].role == "output"])
    verdict = INPUT
    if dependence.is_dependent(j, inputs):
        verdict = _judge_by_inputs(dependence, columns, j, inputs)
        if (beyond or (j - 1 in outputs and not earlier[-1].unclear)) and not _is_designed(columns, j, inputs):
            share = verdict.explained
            if verdict.role == "input" or verdict.unclear:
                verdict = RoleGuess("output", "it follows an output and depends on the inputs", share < 0.15, share)
    if (verdict.role == "input" or verdict.unclear) and outputs and dependence.strength[j, outputs[0]] > 0.5:
        return earlier[outputs[0]]._replace(reason=f"it moves with {columns[outputs[0]].name}")
    return verdict


def _judge_by_inputs(dependence: Associations, columns: list[Column], j: int, inputs: list[int]) -> RoleGuess:
    if _is_designed(columns, j, inputs) or _is_restated(dependence, columns, j, inputs):
        return INPUT
    share, single = dependence.explained(j, inputs), dependence.explained(j, inputs[:1])
    several = 1 - share < 0.5 * (1 - single)
    if share > _ALMOST_FULLY and (several or dependence.linear[j, inputs[0]] < 0.9):
        return RoleGuess("output", f"the columns before it predict {share:.0%} of its variation", False, share)
    if joint := joint_effect(dependence, j, inputs):
        names = listed([columns[k].name for k in dependence.independent_among(inputs)], 3)
        if joint > 0.3:
            reason = f"{joint:.0%} of its variation follows from columns that are independent of each other ({names})"
            return RoleGuess("output", reason, joint < 0.6, share)
    if share > 0.9 and share - dependence.linear[j, inputs[0]] > 0.2:
        return RoleGuess("output", f"the columns before it predict {share:.0%} of its variation", True, share)
    return INPUT._replace(explained=share)


def joint_effect(dependence: Associations, j: int, others: list[int]) -> float:
    """What independent columns explain together, or 0 if the strongest alone does nearly as well."""
    independent = dependence.independent_among(others)
    if len(independent) < 2:
        return 0.0
    joint, single = dependence.explained(j, independent), dependence.explained(j, independent[:1])
    return joint if 1 - joint < (1 - single) * min(0.85, np.exp(-20 / dependence.rows)) and single < 0.9999 else 0.0


def _is_designed(columns: list[Column], j: int, inputs: list[int]) -> bool:
    """Whether column j has a few levels among other such columns: a factorial design, which may well be constrained."""
    return columns[j].kind != "continuous" and all(columns[k].kind != "continuous" for k in inputs)


def _is_restated(dependence: Associations, columns: list[Column], j: int, inputs: list[int]) -> bool:
    """Whether column j is an input in other units, or the last share of a mixture that adds up to a constant."""
    if dependence.is_linear(j, inputs[:1]) is not None:
        return True
    if len(inputs) + 5 > dependence.rows or (coefficients := dependence.is_linear(j, inputs)) is None:
        return False
    parts = [j, *(k for k, coefficient in zip(inputs, coefficients, strict=True) if abs(coefficient) > 1e-2)]
    total = sum(columns[k].values[:MOST_ROWS] for k in parts)
    return bool(np.nanstd(total) < 1e-2 * np.nanstd(columns[j].values[:MOST_ROWS]))
