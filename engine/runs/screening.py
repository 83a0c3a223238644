"""Turning a table's columns into samples: which runs are usable, and what the user should know about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.designs.design import Design
from engine.designs.history import is_sorted
from engine.designs.points import Points
from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.estimates import Exclusion
from engine.runs.associations import subsample
from engine.runs.failures import exclusion, failure_warning
from engine.runs.gaps import filled
from engine.runs.kinds import is_constant
from engine.runs.limits import FEWEST_RUNS
from engine.runs.proposed import is_proposed
from engine.runs.relations import relation_warnings
from engine.runs.rows.groups import alike
from engine.runs.rows.steps import series_of
from engine.runs.sample import Sample, sharing
from engine.runs.table import Column, Table
from engine.runs.weights import weights_in, weights_told
from engine.wording import counted, listed, number_text, numbered, quoted

_ENOUGH_POINTS = 20  # however many inputs there are
_ONLY_PROPOSED = warning(
    "only_proposed",
    "Nearly all of these runs were proposed where a model was unsure, so they misrepresent the inputs' distribution. "
    "Append them to the runs that they were proposed for, or declare the distribution.",
)


@dataclass(frozen=True, eq=False)
class _Usable:
    """The inputs of a set of runs, shared by every output that has a value in just those runs."""

    inputs: tuple[Column, ...]
    design: Design
    exclusions: tuple[Exclusion, ...]
    warnings: tuple[Diagnostic, ...]


_MOST_CLASSES = 50


class Screen:
    """A maker of one sample after another from the same inputs and filters."""

    def __init__(self, table: Table, inputs: Sequence[Column], filters: dict[str, Array]) -> None:
        self.table = table
        self.inputs, self._on_gaps = (list(inputs), []) if table.options.as_is else filled(inputs)
        self.eligible = np.ones(table.runs, bool)
        self.exclusions: list[Exclusion] = []
        self._usable: dict[bytes, _Usable] = {}
        self._sorted = any(is_sorted(column.values) for column in table.with_role("output"))
        for formula, holds in filters.items():
            self._require(f"outside the filter {formula}", holds)
        for column in self.inputs:
            self._require(f"no finite value of the input {column.name}", np.isfinite(column.values))
        self._weighing = next(iter(table.with_role("weight")), None)
        if len(table.with_role("weight")) > 1:
            names = listed([column.name for column in table.with_role("weight")])
            raise InputError(f"Only one of {names} can weigh the runs. Ignore the others.", "ignore")
        if self._weighing:
            self._require("no finite weight", np.isfinite(weights_in(self._weighing)) | is_proposed(table))

    def sample(self, output: Column) -> Sample:
        keep = self.eligible & np.isfinite(output.values)
        if (runs := int(keep.sum())) < FEWEST_RUNS:
            left_out = f" ({self.table.runs - runs:,} more failed or are left out)" * (runs < self.table.runs)
            raise InputError(
                f"{quoted(output.name)} has only {counted(runs, 'usable run')}{left_out}. "
                f"At least {FEWEST_RUNS} runs are needed, and 100 or more to rank inputs with any confidence."
            )
        output = _numeric(_kept(output, keep))
        if is_constant(output.values):
            raise InputError(
                f"The output {quoted(output.name)} is constant: it is {number_text(output.values[0])} in all "
                f"{runs:,} usable runs. An output that varies is needed: choose another, or vary the inputs more."
            )
        if (key := np.packbits(keep).tobytes()) not in self._usable:
            self._usable[key] = self._inputs_of(keep, output.name)
        usable = self._usable[key]
        warnings = (*self._on_gaps, *usable.warnings, *_wild_warning(output, keep))
        series, time = series_of(output.name) or (None, None)
        proposed = is_proposed(self.table)[keep]
        apart = FEWEST_RUNS <= np.sum(~proposed) < runs
        if proposed.any() and not apart:
            warnings += (_ONLY_PROPOSED,)
        marks = proposed if apart else None
        points = usable.design.points.labels
        weights = np.nan_to_num(weights_in(_kept(self._weighing, keep))) if self._weighing else None
        sample = Sample(usable.inputs, output, points, usable.exclusions, warnings, time, series, marks, weights)
        if self._weighing and (drawn := sharing(sample, usable.design).drawn).weights is not None:
            told = weights_told(self._weighing.name, drawn.weights, len(sample.representative.y))
            sample = replace(sample, diagnostics=(told, *warnings))
        return sharing(sample, usable.design)

    def _require(self, reason: str, holds: Array) -> None:
        if not holds[self.eligible].all():
            self.exclusions.append(exclusion(reason, np.flatnonzero(self.eligible & ~holds)))
            self.eligible &= holds

    def _inputs_of(self, keep: Array, output: str) -> _Usable:
        kept = [_kept(column, keep) for column in self.inputs]
        inputs = tuple(column for column in kept if not is_constant(column.values))
        ordered = sorted(inputs, key=lambda column: column.kind != "continuous")  # those tell the points apart soonest
        points = alike([column.values for column in ordered]) if inputs else np.zeros(1, int)
        needed = min(max(2, len(inputs) + 1), _ENOUGH_POINTS)
        if points.max() + 1 < needed:
            raise InputError(
                f"The usable runs of {quoted(output)} are at only {counted(points.max() + 1, 'design point')} "
                f"(distinct settings of the inputs). At least {needed} are needed: vary the inputs more."
            )
        warnings = relation_warnings(inputs)
        if constant := [column.name for column in kept if column not in inputs]:
            text = f"Left out {listed(constant)}, with only one value in the usable runs."
            warnings.append(warning("constant_inputs", text))

        exclusions, lacking = list(self.exclusions), self.eligible & ~keep
        if (failed := lacking & self.table.failed).any():
            for failure in self.table.failures:
                rows = np.array(failure.runs) - 1
                exclusions += [exclusion(failure.reason, rows[failed[rows]])] if failed[rows].any() else []
            warnings += failure_warning(failed[self.eligible], [_kept(c, self.eligible) for c in self.inputs])
        if len(rows := np.flatnonzero(lacking & ~failed)):
            ended = self.table.step_column and series_of(output)
            exclusions.append(
                exclusion("not recorded at this step" if ended else "no finite value of the output", rows)
            )
        x, categories = np.column_stack([c.values for c in inputs]), tuple(c.kind == "category" for c in inputs)
        design = Design(Points(x, points), categories, np.flatnonzero(keep) + 1, self._sorted)
        return _Usable(inputs, design, tuple(exclusions), tuple(warnings))


def _kept(column: Column, keep: Array) -> Column:
    """The column in the kept runs, with only the levels that occur there."""
    if keep.all():
        return column
    if not column.levels:
        return replace(column, values=column.values[keep])
    used, codes = np.unique(column.values[keep], return_inverse=True)
    return replace(column, values=codes.astype(float), levels=tuple(column.levels[int(code)] for code in used))


def _numeric(output: Column) -> Column:
    """Make two categories a yes/no output. More stay classes, of which each needs several runs."""
    if len(output.levels) > max(2, min(_MOST_CLASSES, len(output.values) // 10)):
        raise InputError(
            f"The output {quoted(output.name)} holds {len(output.levels):,} categories, too many for these runs. "
            f"Analyse one at a time, with a derived output such as `{output.name}` == {quoted(output.levels[0])}."
        )
    return replace(output, kind="discrete") if 0 < len(output.levels) <= 2 else output


def _wild_warning(output: Column, keep: Array) -> list[Diagnostic]:
    """Warn of values cut off by a gap many times wider than all the rest; a long tail has no such gap."""
    values = output.values / 2  # so that differences stay finite
    centre = np.median(values[subsample(len(values), 1001)])
    distance = np.abs(values - centre)
    count = max(3, len(values) // 20)
    largest = np.sort(np.partition(distance, -count - 1)[-count - 1 :])
    gaps = np.flatnonzero((largest[1:] / 30 > largest[:-1]) & (largest[:-1] > 0))
    if not len(gaps):
        return []
    wild = np.flatnonzero(keep)[distance > largest[gaps[0]]] + 1
    text = (
        f"{quoted(output.name)} is wildly far from its other values in {numbered('run', wild)} "
        f"(reaching {output.values[distance.argmax()]:.3g}). Such runs are kept; if they failed, filter them out."
    )
    return [warning("wild_outputs", text)]
