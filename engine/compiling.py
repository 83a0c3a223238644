"""Compiles the default model's kernels on two cores, by fitting a small study. One kernel is most of the work."""

from functools import partial
from pathlib import Path

from engine.fitting.problem import Problem
from engine.jobs import Job, Progress, cores, retold
from engine.numerics.compiler import cache_folder
from engine.per_output import analysing_output
from engine.runs.selection import Selection, select
from engine.simulators.catalogue import SIMULATORS
from engine.spreading.nearby import sharing
from engine.study import Sampling, Settings

_STAGE = Progress("Compiling the numerical code for this computer, which happens only once")


def marker() -> Path:
    """The file that marks the kernels as compiled."""
    return cache_folder() / "default-model"


def compiling() -> Job[None]:
    if not marker().exists():
        tasks = [partial(_fitting, model) for model in ("adaptive", "gp")]
        yield _STAGE
        yield from retold(sharing(tasks, min(cores() - 1, 1), __name__), lambda _: _STAGE)
        marker().touch()


def _fitting(model: str) -> Job[None]:
    table = yield from SIMULATORS["gaussian"].simulate(60)
    settings = Settings(model=model, sampling=Sampling(chains=2, effort=0.05, most_rounds=1))
    yield from analysing_output(Problem(select(table, Selection())[0], settings))
