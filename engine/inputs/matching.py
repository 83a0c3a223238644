"""Checking declared marginals against the runs that they are to be used with."""

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, warning
from engine.errors import InputError
from engine.inputs.marginals import Marginal
from engine.inputs.tabulated import Categorical, Discrete, Levels
from engine.runs.files.spelling import TRUTH, spelled_number
from engine.runs.table import Column


def matched(law: Marginal, column: Column) -> Marginal:
    """The declared law in the column's own coding."""
    name = column.name
    if column.kind == "category":
        if not isinstance(law, Levels):
            raise InputError(f'Input {name!r} holds category names. Declare it with family = "categorical".')
        masses = dict(zip(law.labels, law.masses.tolist(), strict=True))
        run = [column.levels[code] for code in np.unique(column.values).astype(int)]
        if unknown := [label for label, mass in masses.items() if mass and label not in run]:
            raise InputError(
                f"No usable run has {unknown[0]!r} for input {name!r}. Add such runs, or declare only "
                f"categories that occur: {', '.join(run[:20])}."
            )
        if isinstance(law, Categorical) and law.names == column.levels:
            return law
        return Categorical(names=column.levels, probabilities=tuple(masses.get(level, 0) for level in column.levels))
    if isinstance(law, Categorical):  # whose names may have been read as numbers
        values = [TRUTH.get(label.lower(), spelled_number(label, ".")) for label in law.names]
        if None not in values and len(set(values)) == len(values) and np.isin(column.values, np.array(values)).all():
            return Discrete(values=values, probabilities=law.probabilities)
        raise InputError(f'Input {name!r} holds numbers. Declare it with family = "discrete" and its values.')
    if law.logarithmic and column.values.min() <= 0:
        raise InputError(
            f"Input {name!r} is declared {law.family}, but has values down to {column.values.min():.4g}. "
            "Choose a family that allows them, or leave those runs out."
        )
    return law


def could_give(law: Marginal, values: Array) -> bool:
    """Whether independent draws from the law could well be these values, by a Kolmogorov–Smirnov test at 0.1%."""
    ordered = np.sort(values)
    shares = np.searchsorted(ordered, ordered, "right") / len(ordered)
    return bool(abs(law.cdf(ordered) - shares).max() < 1.95 / np.sqrt(len(ordered)) + 0.01)


def overreach(law: Marginal, column: Column, points: int) -> Diagnostic | None:
    """A warning if the law gives more probability to values beyond the runs than sampling from it would explain."""
    low, high = column.values.min(), column.values.max()
    beyond = float(law.cdf(np.nextafter(low, -np.inf)) + 1 - law.cdf(high))
    if beyond <= (1e-9 if law.discrete else max(0.01, min(9 / points, 0.5))):
        return None
    return warning(
        "beyond_runs",
        f"The declared distribution of {column.name} puts {beyond:.0%} of its probability beyond the runs "
        f"({low:.4g} to {high:.4g}), where the model can only extrapolate.",
    )
