"""The calls with which scripts analyse and make runs. Each runs a job to its end."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from engine.analysis import Analysis, analysing
from engine.errors import InputError
from engine.inputs.declared import Declared, read_declared
from engine.jobs import Progress, finish
from engine.runs.reading import read_points, read_runs, table_from
from engine.runs.table import Table
from engine.settling import named, settled
from engine.simulators.external.command import Command
from engine.simulators.external.driver import Completed
from engine.simulators.external.function import UserFunction
from engine.study import Settings, Study, WhatIf


def analyze(
    runs: Any,
    output: str | Sequence[str] = (),
    inputs: str | Sequence[str] = (),
    *,
    measures: str | Sequence[str] = (),
    distributions: Declared | str | Path | None = None,
    cluster: str = "",
    progress: Callable[[Progress], None] | None = None,
    **settings: Any,
) -> Analysis:
    """Find which inputs shape each output, and how surely.

    Parameters
    ----------
    runs
        A file's path, a `Table`, a DataFrame, or a mapping of names to arrays.
    output, inputs
        Names of columns. Left empty, they are the columns proposed for those roles.
    measures
        Keys of `MEASURES`, added to the default ones.
    distributions
        The inputs' distributions, or the path of a TOML file of them. The rest are recognised from the runs.
    cluster
        The address of a Dask scheduler, over whose nodes the outputs are spread. The numbers are the same.
    progress
        Called with each `Progress`. One that is `Finished` brings an output's result.
    **settings
        Fields of `Settings`, such as ``model="direct"``, ``seed=1`` or ``questions={"limits": ["y > 3"]}``.

    Returns
    -------
    Analysis
        Its `result` holds the measures and verdicts, and its `fits` the posterior draws.

    Raises
    ------
    InputError
        If the runs or a setting cannot be used.
    """
    if isinstance(runs, str | PathLike):
        runs = read_runs([Path(runs)])
    table = runs if isinstance(runs, Table) else table_from(runs, _names(output))
    selection = {name: _names(value) for name, value in (("outputs", output), ("inputs", inputs)) if value}
    request = {"measures": _names(measures)} if measures else {}
    changes = {"selection": selection, "request": request, "distributions": _declared(distributions or Declared())}
    study = settled(Study(table, Settings().changed(settings).changed(changes)))
    return finish(analysing(study, cluster=cluster), progress)


def ask(
    analysis: Analysis,
    *,
    limits: str | Sequence[str] | None = None,
    scenarios: Mapping[str, Declared | str | Path] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **questions: Any,
) -> Analysis:
    """Put other questions to a finished analysis, without fitting again. Those that are not named stay.

    Parameters
    ----------
    analysis
        From `analyze`, or from a project.
    limits
        Conditions on an output, such as ``"life < 6e5"``.
    scenarios
        By name, the laws that replace some inputs' own, or the path of a TOML file of them.
    progress
        Called with each `Progress`.
    **questions
        Other fields of `Questions`, such as ``safe=0.001`` or ``options=["A", "B"]``.

    Returns
    -------
    Analysis
        With the same fits. Each of its result's outputs has `limits` and `scenarios`; the result has the `decision`.

    Raises
    ------
    InputError
        If a question cannot be answered.
    """
    from engine.exploring.asking import asking

    if limits is not None:
        questions["limits"] = _names(limits)
    if scenarios is not None:
        questions["scenarios"] = [WhatIf(name=name, distributions=_declared(each)) for name, each in scenarios.items()]
    settings = analysis.study.settings.changed({"questions": questions})
    return finish(asking(named(Study(analysis.study.table, settings)), analysis), progress)


def predict(
    analysis: Analysis, points: Any, output: str | Sequence[str] = (), *, limits: str | Sequence[str] = ()
) -> Table:
    """Give the law of each modelled output at each row of a table of inputs.

    Parameters
    ----------
    analysis
        An analysis that fitted a model.
    points
        A file's path, a `Table`, a DataFrame, or a mapping of names to arrays, with a column for every input.
    output
        The outputs to predict; by default, all that have a model.
    limits
        Conditions whose chances are wanted; by default, the analysis's own.

    Returns
    -------
    Table
        The points, then for an output y `y_mean` with `y_mean_low` and `y_mean_high`, `y_sd`, `y_p05`, `y_p50` and
        `y_p95`; `chance(CONDITION)` with its ends; and `outside`, which is 1 where a point lies beyond the runs.

    Raises
    ------
    InputError
        If an input is missing, or has a value that it cannot take.
    """
    from engine.exploring.asking import predicting

    return finish(
        predicting(analysis, read_points(points, analysis.study.table.columns), _names(output), _names(limits))
    )


def simulate(name: str, runs: int | None = None, seed: int = 0) -> Table:
    """Make runs of a built-in simulator.

    Parameters
    ----------
    name
        A key of `SIMULATORS`.
    runs
        By default, the simulator's usual number.
    seed
        The same seed gives the same runs.

    Returns
    -------
    Table
        The inputs and the outputs.
    """
    from engine.simulators.catalogue import SIMULATORS

    if name not in SIMULATORS:
        raise InputError(f"There is no simulator {name!r}. Choose from: {', '.join(SIMULATORS)}.")
    return finish(SIMULATORS[name].simulate(SIMULATORS[name].usual_runs if runs is None else runs, seed=seed))


def run(
    design: Table,
    simulator: Command | UserFunction,
    journal: str | Path | None = None,
    *,
    progress: Callable[[Progress], None] | None = None,
    **execution: Any,
) -> Completed:
    """Run your own simulator at each row of a design, in separate processes.

    Parameters
    ----------
    design
        The inputs of each run, as from `make_design`.
    simulator
        A `Command`, or a function of the inputs by name and a seed, which returns a number, a sequence, or numbers
        by name.
    journal
        A folder that keeps each finished run, so that an interrupted study resumes.
    progress
        Called with each `Progress`.
    **execution
        Fields of `Execution`, such as ``timeout=60`` or ``workers=4``.

    Returns
    -------
    Completed
        Its `table` holds the design with the outputs, and its `failures` the reason for each failed run.
    """
    from engine.simulators.external.driver import Execution, run_design

    return finish(run_design(design, simulator, journal, Execution.checked(execution, "The execution")), progress)


def _declared(laws: Declared | str | Path) -> Declared:
    return laws if isinstance(laws, Declared) else read_declared(Path(laws))


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
