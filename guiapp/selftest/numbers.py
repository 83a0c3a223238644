"""Numbers that are known exactly. A tolerance for sampled runs is about four standard errors."""

import math
from contextlib import closing

import numpy as np

from engine.api import analyze, ask
from engine.fitting.families import Member
from engine.fitting.problem import Problem
from engine.inputs.points import sobol_points
from engine.jobs import finish
from engine.measures.ksg import ksg
from engine.per_output import Batch, Finished
from engine.questions.answering import Answering
from engine.runs.selection import select
from engine.runs.table import Column, Table
from engine.simulators import textbook
from engine.simulators.external.driver import Execution, run_design
from engine.simulators.ground_motion.kernels.newmark import respond
from engine.spreading.helper import Helper
from guiapp.selftest.bench import Bench, near, require

_MI = math.log(2)  # of the bench's runs: ½ log(1 + 3 / 1)


def sobol(bench: Bench) -> str:
    """Check that Sobol points are evenly spread.

    Without its file of direction numbers, SciPy returns one point 64 times and raises no error.
    """
    cells = np.floor(64 * sobol_points(64, 8, np.random.default_rng(0)))
    require((np.arange(64) == np.sort(cells, axis=0).T).all(), "the points are not evenly spread")
    return "one in each 64th of every axis"


def neighbours(bench: Bench) -> str:
    runs = textbook.gaussian(10_000, np.random.default_rng(0))
    return near(ksg(runs["x"], runs["y"]), _MI, 0.05)


def information(bench: Bench) -> str:
    found = bench.analysis.result.outputs[0].inputs[0]
    require(found.verdict == "influential", f"the input was judged {found.verdict}")
    return near(found.measures["mi"].estimate, _MI, 0.1)


def by_model(model: str, bench: Bench) -> str:
    runs = textbook.gaussian(300, np.random.default_rng(0))
    result = analyze(runs, "y", model=model, sampling={"effort": 0.3, "most_rounds": 1}).result
    return near(result.outputs[0].inputs[0].measures["mi"].estimate, _MI, 0.2)


def helped(bench: Bench) -> str:
    """Check that a helper finds the same as this process did."""
    study = bench.analysis.study
    problem = Problem(select(study.table, study.settings.selection)[0], study.settings)
    batch = Batch([Member(problem.sample)], study.settings, Answering(study, [problem.sample], problem), {}, True)
    with closing(Helper(2)) as helper:
        helper.prepare(Batch.__module__)
        found = tuple(each.output for each in helper.run(batch.analysing) if isinstance(each, Finished))
    require(found == bench.analysis.result.outputs, "its numbers differ")
    return "the same numbers"


def variance_share(bench: Bench) -> str:
    return near(bench.analysis.result.outputs[0].inputs[0].measures["first_order"].estimate, 0.75, 0.055)


def chance(bench: Bench) -> str:
    """Check the chance of a limit, one standard deviation above the mean."""
    limit = ask(bench.analysis, limits="y > 2").result.outputs[0].limits[0]
    return near(limit.chance.estimate, math.erfc(0.5**0.5) / 2, 0.04)


def direct(bench: Bench) -> str:
    """Check the direct route on the first-order index of the Ishigami function's second input."""
    variance = 7**2 / 8 + 0.1 * math.pi**4 / 5 + 0.1**2 * math.pi**8 / 18 + 1 / 2
    result = analyze(textbook.ishigami(2000, np.random.default_rng(0)), "y", model="direct").result
    return near(result.outputs[0].inputs[1].measures["first_order"].estimate, 7**2 / 8 / variance, 0.06)


def oscillator(bench: Bench) -> str:
    """Check that an undamped, elastic oscillator under a sudden steady load swings to twice its static displacement."""
    displacement, _ = respond(np.ones(5000), 0.001, 2 * math.pi, 0.0, 100.0, 0.05)
    return near(float(abs(displacement).max()), 2.0, 0.0001)


def own_simulator(bench: Bench) -> str:
    design = Table((Column("x", np.array([3.0, 4.0]), "input"),))
    done = finish(run_design(design, lambda inputs, seed: {"y": inputs["x"] ** 2}, execution=Execution(workers=1)))
    require(not done.failures, f"runs failed: {done.failures}")
    return near(done.table["y"].values.sum(), 25, 0)
