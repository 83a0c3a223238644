"""Tables of runs to be made, drawn from declared distributions."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.inputs.declared import Declared
from engine.inputs.distribution import declared_distribution
from engine.inputs.marginals import Marginal
from engine.inputs.points import latin_points, sobol_points
from engine.inputs.tabulated import Categorical
from engine.runs.table import Column, Table

Method = Literal["random", "lhs", "sobol"]
METHODS: dict[str, Callable[[int, int, np.random.Generator], Array]] = {
    "random": lambda count, dimensions, rng: rng.random((count, dimensions)),
    "lhs": latin_points,
    "sobol": sobol_points,
}
_MOST_ROWS = 1_000_000


def make_design(declared: Declared, runs: int, method: Method = "lhs", replicates: int = 1, seed: int = 0) -> Table:
    """`runs` design points, each on `replicates` consecutive rows, with the columns run, seed and the inputs.

    Every row has its own seed, which fits a signed 32-bit integer.
    """
    if method not in METHODS:
        raise InputError(f"There is no design called {method!r}. Choose one of {', '.join(METHODS)}.")
    if min(runs, replicates) < 1 or runs * replicates > _MOST_ROWS:
        raise InputError(f"A design has 1 to {_MOST_ROWS:,} rows. Change the number of runs or of replicates.")
    if seed < 0:
        raise InputError("The seed cannot be negative. Choose 0 or more.")
    if taken := sorted({"run", "seed"}.intersection(declared.names)):
        raise InputError(f"A design has its own column called {taken[0]!r}. Give that input another name.")
    distribution, rng = declared_distribution(declared), np.random.default_rng(seed)
    levels = distribution.sample(METHODS[method](runs, len(distribution.names), rng))[1]
    inputs = [
        _column(name, law, np.repeat(law.quantile(u), replicates))
        for name, law, u in zip(distribution.names, distribution.marginals, levels.T, strict=True)
    ]
    rows = runs * replicates
    seeds = 1.0 + rng.choice(2**31 - 1, rows, replace=False)
    return Table((Column("run", np.arange(1.0, rows + 1), "id"), Column("seed", seeds, "id"), *inputs))


def _column(name: str, law: Marginal, values: Array) -> Column:
    if not np.isfinite(values).all():
        raise InputError(f"The distribution of {name!r} gives values too large to hold. Check its parameters.")
    if isinstance(law, Categorical):
        return Column(name, values, kind="category", levels=law.names)
    return Column(name, values, kind="discrete" if law.discrete else "continuous")
