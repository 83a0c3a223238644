"""Checking a command's placeholders against a design, before any run is made."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.runs.table import Column
from engine.simulators.external.placeholders import Placeholder, placeholders
from engine.simulators.external.plan import value_of
from engine.simulators.external.program import INPUTS_FILE
from engine.simulators.external.words import number_in

OTHER_PLACEHOLDERS = ("run", "seed", "inputs", "here")
_COARSE = 0.02  # of an input's standard deviation


def check_fields(texts: Sequence[str], columns: Sequence[Column]) -> Iterator[Diagnostic]:
    """Refuse a placeholder that is unknown, or that some run's value does not fit. `columns` may hold run and seed."""
    by_name = {column.name: column for column in columns}
    inputs = [name for name in by_name if name not in OTHER_PLACEHOLDERS]
    used = dict.fromkeys(each for text in texts for each in placeholders(text, {*inputs, *OTHER_PLACEHOLDERS}))
    for each in used:
        if each.name not in (*inputs, *OTHER_PLACEHOLDERS):
            raise InputError(
                f"The placeholder {each} is not one of {', '.join((*inputs, *OTHER_PLACEHOLDERS))}. "
                f"Correct it, or write {{{each}}} to keep the braces."
            )
        if each.form and each.name in by_name:
            yield from _check_values(each, by_name[each.name])
    names = {each.name for each in used}
    if "inputs" not in names and (unused := [name for name in inputs if name not in names]):
        text = (
            f"No placeholder passes on {', '.join(unused)}. They have no effect unless the program reads {INPUTS_FILE}."
        )
        yield warning("unused_inputs", text)


def _check_values(field: Placeholder, column: Column) -> Iterator[Diagnostic]:
    values, rows = np.unique(column.values, return_index=True)
    texts, value = [], value_of(column)
    for row in rows.tolist():
        try:
            texts.append(field.text(value(row + 1)))
        except ValueError as error:
            raise InputError(f"Row {row + 1} of the design cannot be written as {field}: {error}.") from error
    if len(set(texts)) == 1 < len(values):
        raise InputError(f"Every value of {field} would be written as {texts[0].strip()}. Give it more digits.")
    if not column.levels and len(values) > 1:
        change = abs(np.array([number_in(text.strip()) for text in texts], float) - values).max()
        if change > _COARSE * values.std():
            text = f"{field} rounds its values by up to {change:.2g}, which is coarse for their spread."
            yield warning("coarse_field", f"{text} Give it more digits.")
