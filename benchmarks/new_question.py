"""The time of a new limit or scenario, on a saved fit of 1,000 runs and 10 inputs. The target is one second."""

import tempfile
import time
from pathlib import Path

import numpy as np

import stochsense
from stochsense.distributions import Declared, Uniform


def saved_fit(noise, path):
    rng = np.random.default_rng(0)
    x = rng.random((10, 1000))
    y = (
        np.exp(x[0] + x[1] * x[2])
        + np.sin(4 * x[3])
        + 0.3 * x[4:8].sum(axis=0)
        + noise * (1 + x[4]) * rng.standard_normal(1000)
    )
    stochsense.save(stochsense.analyze({f"x{j}": values for j, values in enumerate(x)} | {"y": y}, "y"), path)
    return stochsense.load(path).analysis, y


def seconds(analysis, questions):
    found = []
    for question in questions:
        start = time.perf_counter()
        analysis = stochsense.ask(analysis, **question)
        found.append(time.perf_counter() - start)
    return analysis, f"first {found[0]:.2f} s, then {np.median(found[1:]):.2f} s"


for noise in 0.3, 0:
    with tempfile.TemporaryDirectory() as folder:
        analysis, y = saved_fit(noise, Path(folder, "study.stochsense"))
    limits = [{"limits": f"y > {value}"} for value in np.quantile(y, [0.9, 0.95, 0.99, 0.999])]
    analysis, of_limits = seconds(analysis, limits)
    narrower = [Declared(marginals={"x0": Uniform(low=0, high=high)}) for high in (0.9, 0.8, 0.7, 0.6)]
    analysis, of_scenarios = seconds(analysis, [{"scenarios": {"narrower": each}} for each in narrower])
    print(f"Noise {noise}. A limit: {of_limits}. A scenario with that limit: {of_scenarios}.")
