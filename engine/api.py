"""The short way in for scripts."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from engine.analysis import Analysis, analysing
from engine.inputs.declared import Declared, read_declared
from engine.jobs import Progress, finish
from engine.runs.reading import read_runs, table_from
from engine.runs.table import Table
from engine.study import Settings, Study


def analyze(
    runs: Any,
    output: str | Sequence[str] = (),
    inputs: str | Sequence[str] = (),
    *,
    measures: str | Sequence[str] = (),
    distributions: Declared | str | Path | None = None,
    progress: Callable[[Progress], None] | None = None,
    **settings: Any,
) -> Analysis:
    """Find which inputs shape each output.

    `runs` is a file's path, a `Table`, a DataFrame or a mapping of names to arrays. Left empty, `output` and `inputs`
    are the columns proposed for those roles. `measures` are keys of `MEASURES`, added to the default ones.
    `distributions` may be the path of a TOML file. Any other keyword is a field of `Settings`, such as `model`,
    `seed` or `thesis={"noise_scale": 0.001}`.
    """
    if isinstance(runs, str | PathLike):
        runs = read_runs([Path(runs)])
    table = runs if isinstance(runs, Table) else table_from(runs, _names(output))
    if isinstance(distributions, str | Path):
        distributions = read_declared(Path(distributions))
    selection = {name: _names(value) for name, value in (("outputs", output), ("inputs", inputs)) if value}
    request = {"measures": _names(measures)} if measures else {}
    changes = {"selection": selection, "request": request, "distributions": distributions or Declared()}
    return finish(analysing(Study(table, Settings().changed(settings).changed(changes))), progress)


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
