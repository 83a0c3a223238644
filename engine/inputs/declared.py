"""What the user states about the inputs, and the TOML file that holds it."""

from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from engine.arrays import Array
from engine.errors import InputError
from engine.files import read_toml, replacing
from engine.inputs.marginals import FAMILIES, Marginal
from engine.inputs.stating import in_parameters
from engine.record import Record, explain

_MAX_INPUTS = 500


class Correlation(Record):
    """The correlation of two inputs' normal scores."""

    first: str
    second: str
    value: Annotated[float, Field(gt=-1, lt=1)]


class Declared(Record):
    """Marginals for any of the inputs, and their dependence.

    Attributes
    ----------
    marginals
        Distributions such as `Uniform`, by input name.
    correlations
        Two inputs with declared marginals are independent unless one of these joins them.
    observed
        Groups of names. Each group keeps the combinations that occur in the runs.
    """

    marginals: dict[str, Marginal] = Field(default_factory=dict)
    correlations: tuple[Correlation, ...] = ()
    observed: tuple[tuple[str, ...], ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(self.names) > _MAX_INPUTS:
            raise ValueError(f"at most {_MAX_INPUTS} inputs can be declared")
        pairs = {frozenset((pair.first, pair.second)) for pair in self.correlations}
        if len(pairs) < len(self.correlations) or any(len(pair) < 2 for pair in pairs):
            raise ValueError("give each correlation once, between two different inputs")
        if both := sorted(set().union(*pairs) & set().union(*self.observed)):
            raise ValueError(f"{both[0]!r} cannot both have a correlation and stay as observed; remove one of the two")
        if pairs and np.linalg.eigvalsh(np.nan_to_num(self.correlation_matrix(self.names)))[0] < 1e-10:
            raise ValueError(
                "the correlations contradict each other (their matrix is not positive definite); "
                "weaken them, or add the pairs that are left out, which count as 0"
            )
        return self

    @property
    def names(self) -> tuple[str, ...]:
        """Every input that is mentioned."""
        paired = [name for pair in self.correlations for name in (pair.first, pair.second)]
        return tuple(dict.fromkeys([*self.marginals, *paired, *(name for group in self.observed for name in group)]))

    def correlation_matrix(self, names: tuple[str, ...]) -> Array:
        """Build the matrix over `names`, which must include every correlated input; NaN where nothing is declared."""
        place = {name: j for j, name in enumerate(names)}
        known = np.array([name in self.marginals for name in names], bool)
        matrix = np.where(np.outer(known, known), 0.0, np.nan)
        for pair in self.correlations:
            i, j = place[pair.first], place[pair.second]
            matrix[i, j] = matrix[j, i] = pair.value
        np.fill_diagonal(matrix, 1)
        return matrix


def read_declared(path: Path) -> Declared:
    """Read the inputs' distributions from a TOML file.

    Parameters
    ----------
    path
        A file with one table per input: its `family` and parameters, and optionally `correlation` and `observed_with`.

    Returns
    -------
    Declared
        What the file states.

    Raises
    ------
    InputError
        If the file cannot be read, or what it states is invalid.
    """
    tables = read_toml(path)
    try:
        return _from_tables(tables)
    except ValueError as error:
        raise InputError(f"{path}: {explain(error)}.") from error


def write_declared(declared: Declared, path: Path) -> None:
    """Write the inputs' distributions as a TOML file that `read_declared` reads.

    Parameters
    ----------
    declared
        The distributions.
    path
        The file, which is replaced only once the new one is whole.
    """
    import tomli_w

    tables: dict[str, dict[str, Any]] = {name: {} for name in declared.names}
    for name, marginal in declared.marginals.items():
        tables[name] = marginal.model_dump(exclude_none=True)
    for pair in declared.correlations:
        tables[pair.first].setdefault("correlation", {})[pair.second] = pair.value
    for first, *others in filter(None, declared.observed):
        tables[first].setdefault("observed_with", []).extend(others)
    with replacing(path) as file:
        tomli_w.dump({name: table for name, table in tables.items() if table}, file)


def _from_tables(tables: dict[str, Any]) -> Declared:
    marginals, correlations, observed = {}, {}, []
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise ValueError(f"{name!r} is not in a table; begin each input with its name in brackets, as in [load]")
        try:
            partners, group = table.pop("correlation", {}), table.pop("observed_with", [])
            if not isinstance(partners, dict) or not isinstance(group, list):
                raise ValueError('write correlation = { other = 0.5 }, or observed_with = ["other"]')
            for other, value in partners.items():  # the same value may stand under both inputs
                pair = Correlation(first=name, second=other, value=value)
                correlations[frozenset((name, other)), pair.value] = pair
            if group:
                observed.append((name, *group))
            if table or not (partners or group):
                marginals[name] = _marginal(table)
        except ValueError as error:
            raise ValueError(f"in [{name}], {explain(error)}") from error
    return Declared(marginals=marginals, correlations=tuple(correlations.values()), observed=tuple(observed))


def marginal_from(table: dict[str, Any]) -> Marginal:
    """Make a law from its family and its parameters, or what stands for them. Raises ValueError."""
    family = str(table.get("family")).lower()
    if family not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}")
    return FAMILIES[family].model_validate(in_parameters(family, table) | {"family": family})


def _marginal(table: dict[str, Any]) -> Marginal:
    try:
        return marginal_from(table)
    except ValidationError as error:
        family = str(table["family"]).lower()
        raise ValueError(f"{explain(error)} ({family} takes {', '.join(FAMILIES[family].parameters())})") from error
