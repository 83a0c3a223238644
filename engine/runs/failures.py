"""Finding the runs that failed, and whether the inputs foretell it."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.estimates import Exclusion
from engine.runs.associations import design_of, ranks, subsample
from engine.runs.table import Column
from engine.wording import listed, number_text

FAILURE = "failed"  # the name under which failure itself is a yes/no output
_HUGE = 1e30
_FEW = 5  # failures, or successes; fewer are too few for a chi-squared test
_NINES = [10.0**digits - 1 for digits in range(2, 10)] + [99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 999.25]
_MARKS = np.array([-1.0, *_NINES, *(-nines for nines in _NINES)])


def _is_mark(values: Array) -> Array:
    return np.isin(values, _MARKS) | (np.isfinite(values) & (np.abs(values) >= _HUGE))


def marked_rows(columns: Sequence[Array]) -> Array:
    """Rows in which the last column is missing, or the last two hold the same conventional mark of failure."""
    last = columns[-1]
    marked = ~np.isfinite(last) | (_is_mark(last) & (last == columns[0]))
    return marked if marked.mean() < 0.9 else np.zeros(len(last), bool)


def sentinel_rows(outputs: Sequence[Column], declared: Sequence[float] | None) -> dict[float, Array]:
    """For each value that marks a failure, the runs in which it fills every output."""
    numeric = [column.values for column in outputs if column.kind != "category"]
    if not numeric:
        return {}
    found: dict[float, Array] = {}
    real = np.ones(len(numeric[0]), bool)
    for mark in _candidates(numeric[:20]) if declared is None else declared:
        rows = np.flatnonzero(np.any([values == mark for values in numeric[:20]], axis=0))
        for values in numeric:
            rows = rows[(values[rows] == mark) | ~np.isfinite(values[rows])]
        others = real.copy()
        others[rows] = False
        if len(rows) and (declared is not None or any(_is_apart(mark, len(rows), v[others]) for v in numeric[:20])):
            found[mark], real = rows, others
    return found


def _candidates(outputs: list[Array]) -> list[float]:
    """The marks that occur, outermost first, so that one does not hide another."""
    marks = np.unique(np.concatenate([values[_is_mark(values)] for values in outputs]))
    return sorted(marks.tolist(), key=abs, reverse=True)[:10]


def _is_apart(mark: float, count: int, values: Array) -> bool:
    """Whether the mark lies clearly outside the real values, as the -1 of a ±1 result does not."""
    real = np.unique(values[np.isfinite(values)])
    if not len(real) or real[0] <= mark <= real[-1]:
        return False
    nearest = real if mark < real[0] else real[::-1]
    gap, spread = abs(nearest[0] - mark), abs(nearest[-1] - nearest[0])
    if abs(mark) >= _HUGE:
        return abs(mark) / 1e10 > np.abs(real).max()
    if mark == -1 and nearest[0] >= 0:
        return len(real) > (10 if gap == 1 and np.all(real == np.round(real)) else 2)
    if len(real) <= 3 or mark > 0:  # a large positive value may be a cap that real runs reach
        return mark != -1 and gap > 3 * spread + abs(mark) / 10
    return gap > max(2 * abs(nearest[3] - nearest[0]), spread / (2 if count < 3 else 20))


def list_failures(outputs: Sequence[Column], sentinels: dict[float, Array], runs: int) -> tuple[Exclusion, ...]:
    """Each run that lacks an output, once."""
    lacking = np.zeros(runs, bool)
    for column in outputs:
        lacking |= ~np.isfinite(column.values)
    groups = {f"failed, marked by {number_text(mark)}": rows for mark, rows in sentinels.items()}
    for rows in sentinels.values():
        lacking[rows] = False
    groups["failed, with a missing or infinite output"] = np.flatnonzero(lacking)
    return tuple(exclusion(reason, rows) for reason, rows in groups.items() if len(rows))


def exclusion(reason: str, rows: Array) -> Exclusion:
    return Exclusion(reason=reason, runs=tuple((rows + 1).tolist()))


def failure_warning(failed: Array, inputs: Sequence[Column]) -> list[Diagnostic]:
    """Warn of the inputs on which failure depends, strongest first, by tests on each one's draws."""
    if min(failed.sum(), (~failed).sum()) < 2 or not inputs:
        return []
    rows = np.sort(
        np.concatenate([part[subsample(len(part), 5000)] for part in map(np.flatnonzero, (failed, ~failed))])
    )
    design, p_values = design_of(inputs, rows), {}
    for j, column in enumerate(inputs):
        draws = design.draws(j)
        outcome = np.bincount(draws, failed[rows]) / np.bincount(draws)
        values = column.values[rows[np.unique(draws, return_index=True)[1]]]
        is_ordered = column.kind == "continuous"
        bins = np.floor((ranks(values) + 1) * 2.5) if is_ordered else values
        uneven = _unevenness(bins, outcome) if min(failed.sum(), (~failed).sum()) >= _FEW else 1.0
        if (p := min(uneven, _crowding(values, outcome > 0) if is_ordered else 1.0)) < 0.005 / len(inputs):
            p_values[column.name] = p
    if not p_values:
        return []
    text = (
        f"Failure depends on {listed(sorted(p_values, key=p_values.__getitem__))}, so the results describe "
        f"only the runs that succeed. To study failure itself, choose the output '{FAILURE}'."
    )
    return [warning("failure_depends_on_inputs", text)]


def _unevenness(bins: Array, outcome: Array) -> float:
    """Give the chi-squared test's p-value for the same share of failures in every bin."""
    from scipy.special import chdtrc

    _, group, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    statistic = np.sum((np.bincount(group, outcome) - outcome.mean() * sizes) ** 2 / sizes) / (outcome.var() or 1)
    return float(chdtrc(len(sizes) - 1, statistic)) if len(sizes) > 1 else 1.0


def _crowding(values: Array, failed: Array) -> float:
    """Bound the chance that failures at random would all lie as near one end of the values."""
    share = min(np.mean(values >= values[failed].min()), np.mean(values <= values[failed].max()))
    return float(2 * share ** failed.sum())
