"""From points of the analysed inputs to a design that the simulator can run."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Array
from engine.inputs.distribution import input_distribution
from engine.runs.kinds import recoded
from engine.runs.proposed import mark
from engine.runs.sample import Sample
from engine.runs.selection import select
from engine.runs.table import Column, Table


def design_at(analysis: Analysis, sample: Sample, x: Array, rng: np.random.Generator) -> Table:
    """The columns run, seed, the simulator's settings as its files name them, and the mark of proposed runs."""
    table, count = analysis.study.table, len(x)
    columns = {c.name: replace(c, values=values, role="input") for c, values in zip(sample.inputs, x.T, strict=True)}
    taken = {"run", "seed", *columns, *analysis.fits}
    others = [column for column in table.with_role("input") if column.name not in taken]
    if others:
        columns |= _drawn_given(analysis, sample, columns, others, rng)
    leading = takewhile(lambda column: column.role != "output", table.columns)
    for column in (*others, *(c for c in leading if c.role == "constant" and c.name not in taken)):
        if column.name not in columns:  # it has one value in the runs that count
            usable = column.values[sample.numbers - 1]
            if len(usable := usable[np.isfinite(usable)]):
                columns[column.name] = replace(column, values=np.full(count, usable[0]))
    ids = {"run": table.runs + np.arange(1.0, count + 1), "seed": 1.0 + rng.choice(2**31 - 1, count, replace=False)}
    numbering = [Column(name, values, "id") for name, values in ids.items() if name not in columns]
    settings = (columns[name] for name in table.names if name in columns)
    headed = (replace(column, name=column.heading or column.name, heading="") for column in settings)
    return Table((*numbering, *headed, mark(np.ones(count))))


def _drawn_given(
    analysis: Analysis, sample: Sample, planned: dict[str, Column], others: list[Column], rng: np.random.Generator
) -> dict[str, Column]:
    """Draw the unanalysed inputs from their law given the planned ones, since they are part of the noise."""
    settings = analysis.study.settings
    choice = {"outputs": [sample.output.name], "inputs": [*sample.names, *(column.name for column in others)]}
    wide = select(analysis.study.table, settings.selection.changed(choice))[0]
    held = [j for j, name in enumerate(wide.names) if name in planned]
    x = np.zeros((len(planned[sample.names[0]].values), len(wide.names)))
    for j in held:
        x[:, j] = np.nan_to_num(recoded(planned[wide.names[j]], wide.inputs[j].levels).values)
    x = input_distribution(wide, settings.distributions).given(held, x, rng.random((len(x), 1, x.shape[1])))[:, 0]
    return {c.name: replace(c, values=x[:, j].copy()) for j, c in enumerate(wide.inputs) if j not in held}
