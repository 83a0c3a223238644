"""A limit's chance over any two inputs, the others following their distribution."""

from dataclasses import dataclass

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Array
from engine.errors import InputError
from engine.exploring.asking import event_in
from engine.exploring.fitted import fitted
from engine.inputs.values import spaced
from engine.jobs import Job, Progress, in_parallel
from engine.questions.integration import Case
from engine.questions.rarity import mean_chances
from engine.runs.table import Column
from engine.wording import listed

_VALUES, _BACKGROUND, _DRAWS = 17, 256, 8


@dataclass(frozen=True, eq=False)
class ChanceMap:
    condition: str
    inputs: tuple[Column, Column]
    values: tuple[Array, Array]
    chances: Array  # (values of the second input, values of the first)


def chance_map(analysis: Analysis, condition: str, first: str, second: str) -> Job[ChanceMap]:
    """Map the chance of a condition over two inputs.

    Parameters
    ----------
    analysis
        An analysis that fitted a model.
    condition
        On one modelled output, such as ``"life < 6e5"``.
    first, second
        The inputs' names.

    Returns
    -------
    Job[ChanceMap]
        A job that ends in each input's `values`, and the `chances`, with a row for each value of the second.
    """
    event = event_in(analysis, condition)
    case = Case.present(fitted(analysis, event.output))
    inputs, background = case.inputs, case.cloud(_BACKGROUND).levels.T
    if first == second or not {first, second} <= set(inputs.names):
        raise InputError(f"A map needs two different inputs among {listed(inputs.names, 30)}.")
    j, k = inputs.names.index(first), inputs.names.index(second)
    across, up = (spaced(inputs.marginals[each], _VALUES) for each in (j, k))

    def row(value: float) -> Array:
        held = np.zeros((len(across), len(inputs.names)))
        held[:, j], held[:, k] = across, value
        x = inputs.given([j, k], held, background).reshape(-1, len(inputs.names))
        return mean_chances(case, event, x, _DRAWS).reshape(len(across), -1).mean(axis=1)

    rows = []
    for each in in_parallel(row, up):
        rows.append(each)
        yield Progress(f"Mapping the chance that {condition}", len(rows) / len(up))
    columns = case.fitted.sample.inputs
    return ChanceMap(condition, (columns[j], columns[k]), (across, up), np.array(rows))
