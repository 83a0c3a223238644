"""From the runs' outcomes to columns of outputs."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.jobs import Job, Progress
from engine.runs.labelling import stem_of
from engine.runs.table import Column
from engine.simulators.external.outputs import MOST_OUTPUTS
from engine.simulators.external.run import Outcome
from engine.wording import listed


def compared(outcomes: dict[int, Outcome]) -> tuple[dict[int, Outcome], list[Diagnostic]]:
    """Hold every run to the outputs that most runs give. One that lacks any of those, or its value, has failed."""
    given = {row: frozenset(map(stem_of, outcomes[row].outputs)) for row in sorted(outcomes) if outcomes[row].outputs}
    usual = Counter(given.values()).most_common(1)[0][0] if given else frozenset()
    judged = dict(outcomes)
    for row, names in given.items():
        kept = {name: value for name, value in outcomes[row].outputs.items() if stem_of(name) in usual}
        if lacking := sorted(usual - names):
            judged[row] = replace(
                outcomes[row], outputs={}, failure=f"gave no {listed(lacking, 3, 'or')}, as most runs do"
            )
        else:
            lacking = [name for name, value in kept.items() if not math.isfinite(value)]
            failure = f"gave no finite value of {listed(lacking, 3, 'or')}" * bool(lacking)
            judged[row] = replace(outcomes[row], outputs=kept, failure=failure)
    rare = sorted(frozenset().union(*given.values()) - usual)
    text = f"Only some runs gave {listed(rare)}, which was left out. To keep an output, name it."
    return judged, [warning("rare_outputs", text)] * bool(rare)


def output_columns(outcomes: dict[int, Outcome]) -> Job[list[Column]]:
    columns: dict[str, Column] = {}
    for row in sorted(outcomes):
        if row % 100 == 0:
            yield Progress("Collecting the outputs", 1)
        for name, value in outcomes[row].outputs.items():
            if name not in columns:
                columns[name] = Column(name, np.full(len(outcomes), np.nan), "output")
            columns[name].values[row - 1] = value
        if len(columns) > MOST_OUTPUTS:
            raise InputError(
                f"The runs gave over {MOST_OUTPUTS:,} different outputs. Name those to keep, and have a series "
                "written at the same times in every run."
            )
    return list(columns.values())
