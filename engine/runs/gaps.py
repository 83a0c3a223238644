"""Inputs that exist only for some runs, such as the damping of one solver among several."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.runs.associations import subsample
from engine.runs.kinds import few_levels
from engine.runs.rows.groups import alike
from engine.runs.table import Column
from engine.wording import listed

_FEWEST, _PROBED, _MOST_PAIRED = 5, 100, 12


def deciding(column: Column, others: Sequence[Column]) -> list[Column]:
    """Find the one or two switches that decide in which runs a column has a value; none if its gaps are just gaps."""
    gaps = np.isnan(column.values)
    if min(gaps.sum(), (~gaps).sum()) < _FEWEST:
        return []
    stepped = [other for other in others if other.kind != "continuous" and other.name != column.name]
    probe = np.concatenate([rows[subsample(len(rows), _PROBED)] for rows in map(np.flatnonzero, (gaps, ~gaps))])
    for group in [*([other] for other in stepped), *map(list, combinations(stepped[:_MOST_PAIRED], 2))]:
        if all(_decides(group, gaps[rows], rows) for rows in (probe, np.arange(len(gaps)))):
            return group
    return []


def _decides(group: list[Column], gaps: Array, rows: Array) -> bool:
    cells = alike([each.values[rows] for each in group])
    return not np.isin(cells[gaps], cells[~gaps]).any() and 3 * len(np.unique(cells[gaps])) <= gaps.sum()


def filled(inputs: Sequence[Column]) -> tuple[list[Column], list[Diagnostic]]:
    """Draw each such input for the runs that have no use for it, so that it acts only where it exists."""
    columns, notes = list(inputs), []
    for j, column in enumerate(inputs):
        if deciders := deciding(column, inputs):
            gaps = np.isnan(column.values)
            is_grid = all(each.kind != "continuous" for each in inputs)  # elsewhere, replicates stay alike
            points = np.arange(gaps.sum()) if is_grid else alike([each.values[gaps] for each in inputs])
            values = column.values.copy()
            values[gaps] = _draws(values[np.isfinite(values)], points.max() + 1, j)[points]
            columns[j] = replace(column, values=values)
            text = (
                f"{column.name} exists only for some values of {listed([each.name for each in deciders])}. In the "
                f"other {gaps.sum():,} runs it was drawn at random, with no effect, so its measures cover all the runs."
            )
            notes.append(warning("conditional_input", text, "where", "as_is"))
    return columns, notes


def _draws(values: Array, count: int, seed: int) -> Array:
    """Draw evenly from the values' distribution, with new values unless there are only a few."""
    levels = (np.random.default_rng(seed).permutation(count) + 0.5) / count
    is_stepped = few_levels(values) is not None or bool(np.all(values == np.round(values)))
    return np.quantile(values, levels, method="inverted_cdf" if is_stepped else "linear")
