"""A condition on one output, as the stretches of its axis where it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.runs.formulas import evaluate, with_columns
from engine.runs.sample import Sample
from engine.runs.table import Column, Table
from engine.wording import listed, quoted

NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_PROBES, _HALVINGS, _MOST_CUTS = 512, 64, 40


@dataclass(frozen=True)
class Event:
    """The condition changes just above each of the `cuts`. `first` tells whether it holds below them all."""

    condition: str
    output: str
    cuts: tuple[float, ...]
    first: bool

    def holds(self, y: Array) -> Array:
        return (np.searchsorted(self.cuts, y) % 2 == 0) == self.first

    @property
    def opposite(self) -> Event:
        return replace(self, first=not self.first)


def event_of(condition: str, table: Table, samples: Sequence[Sample]) -> Event:
    """Read a condition on one of the samples' outputs. The `table` has every column that it might name."""
    values, names = with_columns(condition, table)
    by_name, limit = {sample.output.name: sample for sample in samples}, f"The limit {quoted(condition)}"
    if len(names) > 1:
        raise InputError(
            f"{limit} involves {listed(names)}, but must be on one output. Derive that output, such as "
            f"margin = {names[0]} - {names[1]}, and set the limit on it.",
            "derive",
        )
    if not names or names[0] not in by_name:
        cause = f"is on {quoted(names[0])}, which is not analysed as an output" if names else "names no output"
        raise InputError(f"{limit} {cause}. The outputs are {listed(by_name)}.", "output")
    column = by_name[names[0]].output
    if not np.isin(values[np.isfinite(values)], (0, 1)).all():
        example = f"{column.name} > {np.median(column.values):.3g}"
        raise InputError(f"{limit} is not a condition. Compare something, as in {example}.")
    event = _traced(condition, column)
    if len(event.cuts) > _MOST_CUTS:
        raise InputError(f"{limit} changes more than {_MOST_CUTS} times along {column.name}. Simplify it.")
    if not event.cuts:
        raise InputError(f"{limit} {'always' if event.first else 'never'} holds, whatever {column.name} is. Check it.")
    is_points = len(event.cuts) % 2 == 0 and np.array_equal(np.nextafter(event.cuts[::2], np.inf), event.cuts[1::2])
    if is_points and column.kind == "continuous" and np.count_nonzero(event.holds(column.values) != event.first) < 2:
        raise InputError(f"{limit} asks for an exact value, but {column.name} is continuous. Use < or >.")
    return event


def _traced(condition: str, column: Column) -> Event:
    """Find where the condition changes among many values, and narrow each change down by bisection."""

    def holds(y: Array) -> Array:
        return evaluate(condition, Table((replace(column, values=y),))) == 1

    levels = np.unique(column.values)
    is_coded = bool(column.levels) or levels.tolist() == [0, 1]
    y = levels if is_coded else _probes(condition, levels)
    truths = holds(y)
    changes = np.flatnonzero(truths[1:] != truths[:-1])
    low, high = y[changes], y[changes + 1]
    for _ in range(0 if is_coded else _HALVINGS):
        if (np.nextafter(low, np.inf) >= high).all():
            break
        middle = low / 2 + high / 2
        same = holds(middle) == truths[changes]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    return Event(condition, column.name, tuple(low.tolist()), bool(truths[0]))


def _probes(condition: str, levels: Array) -> Array:
    """Values among the runs, far beyond them, and on either side of every number in the condition."""
    written = np.array([0.0, *map(float, NUMBER.findall(condition))])
    written = np.append(written, -written)
    with np.errstate(over="ignore"):
        beyond = np.ptp(levels) * np.geomspace(1e-3, 1e12, _PROBES // 4)
        probes = levels[:: 1 + len(levels) // _PROBES], np.linspace(levels[0], levels[-1], _PROBES), written
        sides = levels[0] - beyond, levels[-1] + beyond, *(np.nextafter(written, end) for end in (-np.inf, np.inf))
    y = np.unique(np.concatenate([*probes, *sides]))
    return y[np.isfinite(y)]
