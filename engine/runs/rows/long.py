"""Tables in long format, where one column names a quantity and another holds its value."""

import re
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.designs.labels import first_rows
from engine.diagnostics import warning
from engine.runs.identifiers import has_id_name, is_index, plain_name
from engine.runs.kinds import is_constant
from engine.runs.limits import OUTPUTS, SERIES_CELLS
from engine.runs.options import ImportOptions
from engine.runs.rows.groups import Rows, alike, occurrences, taken
from engine.runs.rows.steps import is_step_name
from engine.runs.table import Column
from engine.wording import listed, quoted

_VALUE = re.compile(r"val(ues?)?|result|amount")
_QUANTITY = re.compile(
    r"(var(iable)?|metric|measure|output|outcome|response|quantity|indicator|statistic|kpi|qoi|parameter)s?( name)?"
    r"|name|key"
)


def widened(rows: Rows, options: ImportOptions) -> Rows:
    """Give each quantity a column, if the rows are in long format."""
    free = [column for column in rows.columns if not column.reason and column.name not in options.roles]
    value = next((c for c in free if not c.levels and _VALUE.fullmatch(plain_name(c.name))), None)
    if not value:
        return rows
    unit = next((column for column in free if plain_name(column.name) in ("unit", "units")), None)
    labels = [c for c in free if len(c.levels) > 1 and c is not unit and np.isfinite(c.values).all()]
    named = [column for column in labels if _QUANTITY.fullmatch(plain_name(column.name))]
    has_runs = any(has_id_name(column.name) and not is_index(column) for column in rows.columns)
    for quantity in named or labels[-1:] * has_runs:
        others = [column for column in rows.columns if column not in (value, quantity, unit) and not is_index(column)]
        settings = rows.alike(others)
        runs = alike([settings, occurrences(alike([settings, quantity.values]))])
        if len(runs) >= 1.5 * (runs.max() + 1):
            return _pivoted(rows, runs, others, quantity, value, unit)
    return rows


def _pivoted(
    rows: Rows, runs: Array, others: list[Column], quantity: Column, value: Column, unit: Column | None
) -> Rows:
    first, codes, subject = first_rows(runs), quantity.values.astype(int), "With a column per quantity, the table"
    OUTPUTS.check(len(quantity.levels), subject)
    SERIES_CELLS.check(len(quantity.levels) * len(first), subject)
    grid = np.full((len(quantity.levels), len(first)), np.nan)
    grid[codes, runs] = value.values
    has_inputs = any(not (has_id_name(c.name) or is_step_name(c.name) or is_constant(c.values)) for c in others)
    if has_inputs:  # otherwise they are among the quantities
        value = replace(value, role="output", reason=f"it is one of the quantities in {quantity.name}")
    columns, names = [taken(column, first) for column in others], {column.name for column in others}
    for row in np.sort(first_rows(codes)).tolist():
        name = quantity.levels[codes[row]]
        own = (
            unit.levels[int(unit.values[row])] if unit and unit.levels and np.isfinite(unit.values[row]) else value.unit
        )
        columns.append(replace(value, name=name + " (2)" * (name in names), values=grid[codes[row]], unit=own))
    text = (
        f"The {len(runs):,} rows are in long format: each value of {quoted(quantity.name)} "
        f"({listed(quantity.levels, 3)}) became a column, which leaves {len(first):,} rows."
    )
    return Rows(tuple(columns), rows.batches[first], (*rows.diagnostics, warning("long_format", text, "as_is")))
