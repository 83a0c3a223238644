import numpy as np
import pytest

import engine
from engine.fitting.problem import Problem
from engine.jobs import finish, single_threaded_algebra
from engine.per_output import analysing_output
from engine.study import Settings
from stochsense import Selection, select

BRIEF = {"effort": 0.3, "most_rounds": 1, "chains": 2}


def base_runs(runs=500, seed=0):
    """y = 2·x1 + x2 + 0.3·noise, with x3 unused."""
    rng = np.random.default_rng(seed)
    x1, x2, x3 = rng.random((3, runs))
    return {"x1": x1, "x2": x2, "x3": x3, "y": 2 * x1 + x2 + 0.3 * rng.standard_normal(runs)}


def analysed(runs, **settings):
    """The result for y, with every other column as an input."""
    names = [name for name in runs if name != "y"]
    return engine.analyze(runs, "y", names, **{"sampling": BRIEF} | settings).result.outputs[0]


def ranked(runs, **settings):
    """The same without the answers that follow the ranking, for tests that make many analyses."""
    selection = Selection(outputs=["y"], inputs=[name for name in runs if name != "y"])
    (sample,) = select(engine.table_from(runs, ["y"]), selection)
    with single_threaded_algebra():
        return finish(analysing_output(Problem(sample, Settings().changed(settings))))[0]


def values(output, key="mi"):
    return np.array([each.measures[key].estimate for each in output.inputs])


def verdicts(output):
    return [each.verdict for each in output.inputs]


@pytest.fixture(scope="session")
def base():
    return analysed(base_runs())
