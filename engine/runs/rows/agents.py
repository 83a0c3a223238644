"""Tables with a row for each agent of a run."""

import re
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.designs.labels import first_rows
from engine.diagnostics import warning
from engine.runs.identifiers import has_id_name, is_index, plain_name
from engine.runs.kinds import is_constant
from engine.runs.options import ImportOptions
from engine.runs.rows.groups import Rows, taken
from engine.runs.rows.steps import is_step_name
from engine.runs.table import Column
from engine.wording import listed, quoted

_AGENT = re.compile(r"(agent|individual|person|patient|household|particle|entity|turtle)( ?(id|no|number))?|who")


def without_agents(rows: Rows, options: ImportOptions) -> Rows:
    """Keep a row for each run and step, with the means of whatever differs between its agents."""
    agent = next((column for column in rows.columns if _AGENT.fullmatch(plain_name(column.name))), None)
    if not agent or options.roles.get(agent.name) == "input":
        return rows
    keys = [c for c in rows.columns if (has_id_name(c.name) or is_step_name(c.name)) and c is not agent]
    runs = rows.alike(keys := [column for column in keys if not is_index(column)])
    first = first_rows(runs)
    shared = {c for c in rows.columns if np.array_equal(c.values, c.values[first[runs]], equal_nan=True)}
    if len(runs) < 2 * len(first) or all(is_constant(column.values) for column in shared.difference(keys)):
        return rows
    own = [c for c in rows.columns if c not in shared and c is not agent and not is_index(c)]
    columns = [_summed_up(c, runs, first) if c in own else taken(c, first) for c in rows.columns if c is not agent]
    means = [column.name for column in own if not column.levels]
    text = (
        f"The {len(runs):,} rows are one for each {quoted(agent.name)}, and were gathered into {len(first):,}."
        + f" Means over them stand for {listed(means)}." * bool(means)
    )
    return Rows(tuple(columns), rows.batches[first], (*rows.diagnostics, warning("agent_rows", text, "as_is")))


def _summed_up(column: Column, runs: Array, first: Array) -> Column:
    if column.levels:
        return replace(taken(column, first), role="ignored", reason="it differs between the agents of a run")
    known = ~np.isnan(column.values)
    counts = np.bincount(runs, known)
    means = np.bincount(runs, np.where(known, column.values, 0)) / np.where(counts, counts, np.nan)
    return replace(column, values=means, role="output", reason="it is a mean over the agents of a run")
